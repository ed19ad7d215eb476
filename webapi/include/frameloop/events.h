/* Event targets and listeners, after the DOM standard. */
#ifndef FRAMELOOP_EVENTS_H
#define FRAMELOOP_EVENTS_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

typedef struct floop_target floop_target;

/* Borrowed until the listener returns. Only the library makes these, so the struct may grow. */
typedef struct floop_event {
    const char *type;
    floop_target *target;
    floop_result detail;
    floop_id source; /* the socket, server or file watch that fired it; else 0 */
} floop_event;

typedef void floop_listener_fn(floop *loop, const floop_event *event, void *data);

typedef struct floop_listen_options {
    bool once;            /* remove the listener just before its first call */
    floop_signal *signal; /* remove it when this aborts */
    void *reserved[4];
} floop_listen_options;

/* Makes a target, which you release. */
FLOOP_API floop_target *floop_target_create(floop *loop);

/* Removes its listeners and frees it, also from inside one of them or after floop_destroy. NULL is
 * harmless. */
FLOOP_API void floop_target_release(floop_target *target);

/* Adds a listener for events of `type`, which is copied. Remove it with floop_cancel. Each call
 * adds one, even for the same function. It does not keep the loop alive. Fails with FLOOP_EABORTED
 * if the signal has already aborted. */
FLOOP_API floop_id floop_listen(floop_target *target, const char *type, floop_listener_fn *fn,
                                const floop_listen_options *options, void *data);

/* Calls the listeners for `type` now, oldest first. One that is added meanwhile does not hear this
 * event; one that is removed meanwhile is not called. */
FLOOP_API int floop_dispatch_event(floop_target *target, const char *type, floop_result detail);

/* Keeps the remaining listeners from hearing `event`, the one that your listener was given. */
FLOOP_API void floop_stop_immediate_propagation(const floop_event *event);

/* A borrowed promise, resolved with the detail of the next event of `type`. It rejects if `signal`
 * aborts first, or with FLOOP_EABORTED if the target goes away. */
FLOOP_API floop_promise *floop_next_event(floop_target *target, const char *type,
                                          floop_signal *signal);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_listen_named(floop_target *target, const char *type, const char *name,
                                      floop_listener_fn *fn, const floop_listen_options *options,
                                      void *data);
#define floop_listen(target, type, fn, ...) floop_listen_named(target, type, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
