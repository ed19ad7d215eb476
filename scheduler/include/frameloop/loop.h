/* Creating and running a loop, its clock, its ids and its limits. */
#ifndef FRAMELOOP_LOOP_H
#define FRAMELOOP_LOOP_H

#include <frameloop/base.h>
#include <frameloop/error.h>

FLOOP_BEGIN_DECLS

/* The shortest delay of a timeout, an interval or a sleep. A posted task's delay, an idle
 * callback's timeout and a timeout signal are never clamped.
 *
 * Under FLOOP_CLAMP_NESTED, a timer counts as nested only if another timer's own callback sets
 * it. */
typedef enum floop_clamp {
    FLOOP_CLAMP_ALWAYS, /* 4 ms for every timer; the default */
    FLOOP_CLAMP_NESTED, /* HTML's rule: 4 ms from the seventh nested timer or repeat on */
    FLOOP_CLAMP_NODE,   /* 1 ms */
    FLOOP_CLAMP_NONE,   /* 0 */
} floop_clamp;

typedef struct floop_options {
    floop_clamp clamp;
    bool virtual_time;   /* the clock jumps to the next deadline instead of sleeping */
    double frame_hz;     /* frame rate with no vsync, 0.1 to 10,000; default the display's, or 60 */
    double long_task_ms; /* a callback this long is reported; default 50 */
    void *reserved[8];
} floop_options;

/* Makes a loop for the calling thread. Returns NULL on a bad option, with no memory or descriptors,
 * or if FLOOP_TRACE names a file that cannot be written.
 *
 * libuv cannot use descriptors 0, 1 and 2. If one of them is closed, this opens /dev/null there. Do
 * not leave them closed afterwards. */
FLOOP_API floop *floop_create(const floop_options *options);

/* Frees the loop, whatever is pending. It refuses new work, aborts operations, waits for pool work
 * that has started, resumes suspended async functions with FLOOP_ECANCELED and runs release
 * functions, but no other callback. NULL is harmless. Fails with FLOOP_ENESTED in a callback. */
FLOOP_API int floop_destroy(floop *loop);

/* Runs callbacks until nothing keeps the loop alive, or until floop_stop. Returns 0, or
 * FLOOP_ENESTED in a callback.
 *
 * The loop survives an exception or longjmp out of a callback. If the jump leaves only a call that
 * runs callbacks at once, such as floop_dispatch_event or floop_abort, that call's other listeners
 * are skipped and the loop goes on. If it leaves a run, such as this one or floop_dispatch, every
 * later run fails with FLOOP_EUNWOUND, and floop_destroy still frees everything.
 *
 * The loop notices the jump when the callback that caught it returns or awaits, or else at the next
 * run. Until then, the callback that was left counts as running and keeps its data. One jump may
 * leave at most 32 nested callbacks. It must not leave a release function, or anything that libuv
 * or GLib has called.
 *
 * This recovery needs the loop to have run on the thread's own stack, and not on a coroutine
 * library's. With musl or a static C library, destroy the loop in the function that caught the
 * jump, or in one of its callers. */
FLOOP_API int floop_run(floop *loop);

/* As floop_run, but it also ends after `ms`. Callbacks that fall due at the end point still run. A
 * checkpoint of over 1,024 microtasks is paused when the time is up. With 0, it makes one turn and
 * does not sleep. */
FLOOP_API int floop_run_for(floop *loop, double ms);

/* Ends the run after the current callback, even inside a checkpoint or a frame. A later run goes on
 * from there. Outside a run it does nothing. */
FLOOP_API void floop_stop(floop *loop);

/* Milliseconds since the loop was created, read from the monotonic clock at this call. NaN if the
 * call fails. */
FLOOP_API double floop_now(const floop *loop);

/* The CLOCK_MONOTONIC time, in ms, at which floop_now was 0. In virtual time it is 0. */
FLOOP_API double floop_time_origin(const floop *loop);

/* Moves virtual time forward, as if the caller had worked for `ms`. Runs nothing. Fails with
 * FLOOP_EINVAL on a real clock, or if `ms` is negative or NaN. */
FLOOP_API int floop_advance(floop *loop, double ms);

/* Forbids virtual time to jump, or allows it again. While the clock is held the loop waits for real
 * I/O, and floop_run_for does not reach its end by a jump either. Holds nest: each `true` needs a
 * `false`. A real clock ignores them. */
FLOOP_API int floop_hold_clock(floop *loop, bool hold);

/* Cancels anything that has an id, in constant time. Returns whether that kept a callback from
 * running. An id that has already ended is harmless, and gives false. */
FLOOP_API bool floop_cancel(floop *loop, floop_id id);

/* Sets whether `id` keeps a run from returning, as Node's ref and unref do. Fails with FLOOP_ESTALE
 * if the id has ended. */
FLOOP_API int floop_keep_alive(floop *loop, floop_id id, bool keep);

/* Arranges for `release` to get the id's data, once the id has ended and its callback is not
 * running. An id takes one release function. If this call fails, you still own the data. */
FLOOP_API int floop_on_release(floop *loop, floop_id id, floop_release_fn *release);

/* Keeps one pointer with the loop, such as a binding's interpreter. `release` may be NULL. It gets
 * `data` once another pointer has replaced it, or else as the last step of floop_destroy, so every
 * other release function can still use the pointer. Setting the same pointer again only changes its
 * release function. If this call fails, you still own the data. */
FLOOP_API int floop_set_data(floop *loop, void *data, floop_release_fn *release);

/* Returns the pointer from floop_set_data. NULL if there is none, or if the call fails. */
FLOOP_API void *floop_get_data(const floop *loop);

/* Returns the loop's own copy of `name`, for a `_named` call whose name would not outlive the loop.
 * Equal names share one copy, and each lasts until floop_destroy returns. If the call fails it
 * returns NULL, which a `_named` call accepts as no name. */
FLOOP_API const char *floop_intern_name(floop *loop, const char *name);

/* What can be limited. Past a limit, a call fails with FLOOP_ELIMIT. docs/limits.md has each
 * default and range. */
typedef enum floop_limit {
    FLOOP_LIMIT_IDS,             /* live ids */
    FLOOP_LIMIT_MICROTASKS,      /* queued microtasks and next-ticks */
    FLOOP_LIMIT_SENDER_QUEUE,    /* posts waiting in each new sender */
    FLOOP_LIMIT_PROMISES,        /* live promises */
    FLOOP_LIMIT_ASYNC_FUNCTIONS, /* async functions in progress */
    FLOOP_LIMIT_ASYNC_STACK,     /* bytes of stack for each new async function */
    FLOOP_LIMIT_FILE_SIZE,       /* bytes of a file that is read whole */
    FLOOP_LIMIT_WRITE_QUEUE,     /* unsent bytes in each stream or socket */
    FLOOP_LIMIT_POOL_QUEUE,      /* file, DNS and user work in flight */
    FLOOP_LIMIT_LINE,            /* bytes of a line that is read from a stream */
} floop_limit;

/* Changes a limit; 0 restores its default. Fails with FLOOP_EINVAL, naming the range, if `value`
 * lies outside it. */
FLOOP_API int floop_set_limit(floop *loop, floop_limit limit, size_t value);

/* The limit in force, or 0 if the call fails. */
FLOOP_API size_t floop_get_limit(const floop *loop, floop_limit limit);

FLOOP_END_DECLS

#endif
