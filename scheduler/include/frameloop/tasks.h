/* Next-ticks, microtasks, posted tasks, immediates and idle callbacks.
 *
 * Every call here fails with FLOOP_EINVAL if its callback is NULL. */
#ifndef FRAMELOOP_TASKS_H
#define FRAMELOOP_TASKS_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Runs `fn` when the call stack next empties, before any frame or task. */
FLOOP_API int floop_queue_microtask(floop *loop, floop_fn *fn, void *data);

/* As floop_queue_microtask, but `fn` runs ahead of microtasks, as with Node's process.nextTick. */
FLOOP_API int floop_next_tick(floop *loop, floop_fn *fn, void *data);

/* The same two calls, with a release function for `data`. Microtasks and next-ticks have no id to
 * give to floop_on_release. */
FLOOP_API int floop_queue_microtask_owned(floop *loop, floop_fn *fn, void *data,
                                          floop_release_fn *release);
FLOOP_API int floop_next_tick_owned(floop *loop, floop_fn *fn, void *data,
                                    floop_release_fn *release);

typedef enum floop_priority {
    FLOOP_PRIORITY_DEFAULT, /* follow the signal's priority; user-visible if there is none */
    FLOOP_PRIORITY_USER_BLOCKING,
    FLOOP_PRIORITY_USER_VISIBLE,
    FLOOP_PRIORITY_BACKGROUND,
} floop_priority;

typedef struct floop_task_options {
    floop_priority priority;
    floop_signal *signal; /* cancels the task when it aborts */
    double delay_ms;      /* joins its queue only after this long; never clamped */
    void *reserved[4];
} floop_task_options;

/* Runs `fn` in the tasks phase: highest priority first, then oldest. A task that follows its
 * signal's priority keeps its age when that priority changes. Fails with FLOOP_EABORTED if the
 * signal has already aborted.
 *
 * While tasks are runnable, the loop asks the kernel for I/O only every 0.5 ms. It waits 1/32 ms
 * longer for each source whose I/O an earlier poll had no time for, since the kernel would only
 * report those again. */
FLOOP_API floop_id floop_post_task(floop *loop, floop_fn *fn, const floop_task_options *options,
                                   void *data);

/* floop_post_task and floop_on_release in one call, which is faster. `release` may be NULL. */
FLOOP_API floop_id floop_post_task_owned(floop *loop, floop_fn *fn,
                                         const floop_task_options *options, void *data,
                                         floop_release_fn *release);

/* Fills `options` with the priority and signal that floop_yield would inherit here, and zeroes the
 * rest. The priority is FLOOP_PRIORITY_DEFAULT if it follows the signal's, or if nothing is
 * inherited. The signal is borrowed, and may be NULL.
 *
 * A posted task passes on its own priority and signal, and an idle callback passes on the
 * background priority. Microtasks, reactions and awaits inherit them from where they were
 * registered. Timers and I/O inherit nothing. */
FLOOP_API int floop_get_task_options(const floop *loop, floop_task_options *options);

/* Calls `fn` now, as if it were a task posted with `options`: its yields and microtasks inherit
 * from those options, and not from the caller. Use it to resume a coroutine of your own with the
 * options that floop_get_task_options gave. What `fn` borrows lasts until this call returns.
 *
 * `fn` runs even if the signal has aborted. Fails with FLOOP_EINVAL if `options` has a delay. */
FLOOP_API int floop_call_as_task(floop *loop, floop_fn *fn, const floop_task_options *options,
                                 void *data);

/* Runs `fn` in the next check phase that begins, which follows I/O. */
FLOOP_API floop_id floop_set_immediate(floop *loop, floop_fn *fn, void *data);

/* The time that an idle callback has. The deadline is the earliest of the next timer, the next
 * frame, and 50 ms. It moves nearer if the callback sets a timer or requests a frame that is due
 * before it, so read it again before each piece of work. Among more than 16 timers it may be
 * earlier than that. */
typedef struct floop_idle {
    double deadline;  /* return by this time, on floop_now's clock */
    bool did_timeout; /* the loop is not idle: the timeout passed */
} floop_idle;

typedef void floop_idle_fn(floop *loop, const floop_idle *idle, void *data);

/* Runs `fn` when no task is runnable and no frame is due. If `timeout_ms` is above 0 and passes
 * first, `fn` runs in the timers phase instead.
 *
 * A request made by an idle callback waits for the next idle period. That begins when a task or a
 * frame has run, or the deadline has passed. */
FLOOP_API floop_id floop_request_idle_callback(floop *loop, floop_idle_fn *fn, double timeout_ms,
                                               void *data);

/* Returns the floop_idle of the idle callback in progress, or else of the last one; all zero before
 * the first. After awaiting floop_next_idle, read the moving deadline here. The pointer lasts as
 * long as the loop. NULL if the call fails. */
FLOOP_API const floop_idle *floop_current_idle(const floop *loop);

/* Whether long work should return to the loop now: a frame or a timer is due, a task of higher
 * priority waits, the budget of floop_dispatch (at least 1 ms) is spent, or the loop has not asked
 * for input and I/O in 5 ms. */
FLOOP_API bool floop_should_yield(const floop *loop);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API int floop_queue_microtask_named(floop *loop, const char *name, floop_fn *fn, void *data,
                                          floop_release_fn *release);
FLOOP_API int floop_next_tick_named(floop *loop, const char *name, floop_fn *fn, void *data,
                                    floop_release_fn *release);
FLOOP_API floop_id floop_post_task_named(floop *loop, const char *name, floop_fn *fn,
                                         const floop_task_options *options, void *data);
FLOOP_API floop_id floop_post_task_owned_named(floop *loop, const char *name, floop_fn *fn,
                                               const floop_task_options *options, void *data,
                                               floop_release_fn *release);
FLOOP_API int floop_call_as_task_named(floop *loop, const char *name, floop_fn *fn,
                                       const floop_task_options *options, void *data);
FLOOP_API floop_id floop_set_immediate_named(floop *loop, const char *name, floop_fn *fn,
                                             void *data);
FLOOP_API floop_id floop_request_idle_callback_named(floop *loop, const char *name,
                                                     floop_idle_fn *fn, double timeout_ms,
                                                     void *data);
#define floop_queue_microtask(loop, fn, ...) \
    floop_queue_microtask_named(loop, #fn, fn, __VA_ARGS__, NULL)
#define floop_queue_microtask_owned(loop, fn, ...) \
    floop_queue_microtask_named(loop, #fn, fn, __VA_ARGS__)
#define floop_next_tick(loop, fn, ...) floop_next_tick_named(loop, #fn, fn, __VA_ARGS__, NULL)
#define floop_next_tick_owned(loop, fn, ...) floop_next_tick_named(loop, #fn, fn, __VA_ARGS__)
#define floop_post_task(loop, fn, ...) floop_post_task_named(loop, #fn, fn, __VA_ARGS__)
#define floop_post_task_owned(loop, fn, ...) floop_post_task_owned_named(loop, #fn, fn, __VA_ARGS__)
#define floop_call_as_task(loop, fn, ...) floop_call_as_task_named(loop, #fn, fn, __VA_ARGS__)
#define floop_set_immediate(loop, fn, ...) floop_set_immediate_named(loop, #fn, fn, __VA_ARGS__)
#define floop_request_idle_callback(loop, fn, ...) \
    floop_request_idle_callback_named(loop, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
