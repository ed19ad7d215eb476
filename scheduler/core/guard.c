#include "scheduler/core/guard.h"

void guard_init(floop *loop)
{
    loop->guard.owner = __builtin_thread_pointer();
    atomic_init(&loop->guard.admitted, loop->guard.owner);
}

void guard_look_twice(floop *loop)
{
    atomic_store_explicit(&loop->guard.admitted, NULL, memory_order_relaxed);
}

int guard_refuse_thread(const floop *loop, const char *call)
{
    if (!loop)
        return fail_null(call, "loop");
    return floop_fail(FLOOP_ETHREAD,
                      "%s: called from a thread that does not own the loop; use a sender", call);
}

int floop_check(floop *loop, const char *call)
{
    const int error = guard_thread(loop, call);
    if (error)
        return error;
    if (loop->guard.closing)
        return floop_fail(FLOOP_ECANCELED, "%s: the loop is being destroyed", call);
    /* A run tells the host what is left when it ends. */
    if (loop->run.mode == RUN_NONE)
        doorbell_ring(&loop->doorbell, true);
    atomic_store_explicit(&loop->guard.admitted, loop->guard.owner, memory_order_relaxed);
    return 0;
}

int floop_check_reserved(const void *reserved, size_t size, const char *call)
{
    const unsigned char *bytes = reserved;
    unsigned char seen = 0;
    for (size_t i = 0; i < size; i++)
        seen |= bytes[i];
    if (!seen)
        return 0;
    return floop_fail(FLOOP_EINVAL, "%s: the reserved field of the options is not zero", call);
}

int guard_outermost(floop *loop, const char *call)
{
    const int error = guard_thread(loop, call);
    if (error)
        return error;
    if (loop_is_busy(loop) || loop->guard.closing)
        return floop_fail(FLOOP_ENESTED, "%s: not allowed from inside a callback", call);
    return 0;
}
