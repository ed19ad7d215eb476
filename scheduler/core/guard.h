/* The checks with which public calls begin. Each returns 0, or fails naming `call`. */
#ifndef SCHEDULER_CORE_GUARD_H
#define SCHEDULER_CORE_GUARD_H

#include "scheduler/state.h"

void guard_init(floop *loop);

/* Sends the owner's next call through floop_check, which wakes the host or refuses the call. */
void guard_look_twice(floop *loop);

int guard_refuse_thread(const floop *loop, const char *call);

/* For a call that reads or cancels, which a release function may make during destroy. */
static inline int guard_thread(const floop *loop, const char *call)
{
    if (LIKELY(loop && loop->guard.owner == __builtin_thread_pointer()))
        return 0;
    const int error = guard_refuse_thread(loop, call);
    return error ? error : FLOOP_EINVAL;
}

/* For a call that adds work. */
static ALWAYS_INLINE int guard_admit(floop *loop, const char *call)
{
    if (LIKELY(loop && atomic_load_explicit(&loop->guard.admitted, memory_order_relaxed) ==
                           __builtin_thread_pointer()))
        return 0;
    const int error = floop_check(loop, call);
    return loop ? error : FLOOP_EINVAL;
}

/* Fails with FLOOP_EINVAL: "CALL: the WHAT is NULL". */
static inline int fail_null(const char *call, const char *what)
{
    floop_fail(FLOOP_EINVAL, "%s: the %s is NULL", call, what);
    return FLOOP_EINVAL;
}

static inline int fail_no_memory(const char *call)
{
    floop_fail(FLOOP_ENOMEM, "%s: out of memory", call);
    return FLOOP_ENOMEM;
}

/* For a call that adds a callback. */
static ALWAYS_INLINE int guard_schedule(floop *loop, bool has_callback, const char *call)
{
    const int error = guard_admit(loop, call);
    if (UNLIKELY(error))
        return error;
    return LIKELY(has_callback) ? 0 : fail_null(call, "callback");
}

/* Whether the program's code is running under one of our calls. */
static inline bool loop_is_busy(const floop *loop)
{
    return loop->run.mode != RUN_NONE || loop->stack.top || loop->guard.hooks > 0;
}

/* For a call that runs or destroys the loop. */
int guard_outermost(floop *loop, const char *call);

/* Runs the program's release function, which may be NULL. */
static inline void guard_release(floop *loop, floop_release_fn *release, void *data)
{
    if (!release)
        return;
    loop->guard.hooks++;
    release(data);
    loop->guard.hooks--;
}

/* The same for a hook that is not a callback of the stack. */
static inline void guard_hook(floop *loop, floop_fn *hook, void *data)
{
    if (!hook)
        return;
    loop->guard.hooks++;
    hook(loop, data);
    loop->guard.hooks--;
}

#endif
