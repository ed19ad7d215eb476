/* Abort controllers and signals, after the DOM standard. A controller also carries a priority, as
 * the web's TaskController does. */
#ifndef FRAMELOOP_ABORT_H
#define FRAMELOOP_ABORT_H

#include <frameloop/result.h>
#include <frameloop/tasks.h>

FLOOP_BEGIN_DECLS

typedef struct floop_controller floop_controller;

/* Makes a controller, at user-visible priority, which you release. It aborts once: make another for
 * the next scene or job. */
FLOOP_API floop_controller *floop_controller_create(floop *loop);

/* Frees it without aborting: what is bound to its signal goes on. NULL is harmless, and so is
 * releasing after floop_destroy. */
FLOOP_API void floop_controller_release(floop_controller *controller);

/* Its signal, valid while the controller is. */
FLOOP_API floop_signal *floop_controller_signal(floop_controller *controller);

/* Aborts the signal now, with FLOOP_EABORTED: cancels what is bound to it, runs its abort
 * listeners, and then does the same for signals that depend on it. A second abort does nothing,
 * and neither does a NULL controller.
 *
 * If that cancels over 1,024 timers, tasks, listeners and fetches, their ids still end now. But
 * their release functions run, and their promises reject, in order over the next turns. */
FLOOP_API int floop_abort(floop_controller *controller);

/* The same with your own reason. A value becomes a FLOOP_EABORTED error that carries it. */
FLOOP_API int floop_abort_with(floop_controller *controller, floop_result reason);

/* Moves the tasks that follow the signal's priority; they keep their age. It then runs the signal's
 * priority listeners, and does the same for each signal that follows this one, oldest first. The
 * same priority again does nothing. From one of those listeners it fails with FLOOP_ENESTED. */
FLOOP_API int floop_set_priority(floop_controller *controller, floop_priority priority);

/* A borrowed signal that aborts with FLOOP_ETIMEDOUT after `ms`, unclamped. Its timer lasts, and
 * keeps the loop alive, only while something holds or uses the signal. NULL if the call fails. */
FLOOP_API floop_signal *floop_signal_timeout(floop *loop, double ms);

/* A borrowed signal that aborts with the first of `sources` to abort; NULL ones never do. NULL if
 * the call fails. */
FLOOP_API floop_signal *floop_signal_any(floop *loop, floop_signal *const *sources, size_t count);

/* Both in one: a borrowed signal that aborts with `signal`, which may be NULL, or after `ms`. */
FLOOP_API floop_signal *floop_signal_within(floop *loop, floop_signal *signal, double ms);

typedef struct floop_task_signal_options {
    floop_priority priority;       /* fixed; by default it follows `priority_source` */
    floop_signal *priority_source; /* gives only its priority, and never its abort */
    void *reserved[4];
} floop_task_signal_options;

/* TaskSignal.any: floop_signal_any for a signal that carries a priority. It follows its source's
 * priority also after either has aborted. With no priority and no source it is user-visible. */
FLOOP_API floop_signal *floop_task_signal_any(floop *loop, floop_signal *const *sources,
                                              size_t count,
                                              const floop_task_signal_options *options);

/* Spells an array and its count as arguments: floop_signal_any(loop, FLOOP_SIGNALS(a, b)). */
#define FLOOP_SIGNALS(...) FLOOP_ARRAY_AND_COUNT(floop_signal *, __VA_ARGS__)

/* Adds or drops a reference. NULL is harmless, and so is releasing after floop_destroy. */
FLOOP_API floop_signal *floop_signal_retain(floop_signal *signal);
FLOOP_API void floop_signal_release(floop_signal *signal);

/* Whether it has aborted; false for NULL. Any thread may ask while the signal is held. */
FLOOP_API bool floop_signal_aborted(const floop_signal *signal);

/* The error that it aborted with, or nothing. It is valid while the signal is. */
FLOOP_API floop_result floop_signal_reason(const floop_signal *signal);

/* The priority of its controller, or from floop_task_signal_any; user-visible if it has none. */
FLOOP_API floop_priority floop_signal_priority(const floop_signal *signal);

/* Runs `fn` inside the abort. It does not keep the loop alive. Fails with FLOOP_EABORTED if the
 * signal has already aborted. */
FLOOP_API floop_id floop_on_abort(floop_signal *signal, floop_fn *fn, void *data);

/* A priority listener. floop_signal_priority gives the new priority. */
typedef void floop_priority_fn(floop *loop, floop_signal *signal, floop_priority previous,
                               void *data);

/* Runs `fn` inside each floop_set_priority that changes the signal's priority, after its older
 * listeners. It holds the signal, and does not keep the loop alive. Releasing the controller that
 * the priority comes from cancels it; an abort does not. */
FLOOP_API floop_id floop_on_priority_change(floop_signal *signal, floop_priority_fn *fn,
                                            void *data);

/* Has `id` cancelled when `signal` aborts, or now if it already has. Any id will do, and it may be
 * bound to several signals. A NULL signal binds nothing. If this fails, the id goes on unbound. */
FLOOP_API int floop_bind(floop *loop, floop_id id, floop_signal *signal);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_on_abort_named(floop_signal *signal, const char *name, floop_fn *fn,
                                        void *data);
FLOOP_API floop_id floop_on_priority_change_named(floop_signal *signal, const char *name,
                                                  floop_priority_fn *fn, void *data);
#define floop_on_abort(signal, fn, ...) floop_on_abort_named(signal, #fn, fn, __VA_ARGS__)
#define floop_on_priority_change(signal, fn, ...) \
    floop_on_priority_change_named(signal, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
