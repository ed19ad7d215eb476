#include "scheduler/core/guard.h"

#include "scheduler/checks/checks.h"
#include "scheduler/platform/doorbell.h"
#include "scheduler/platform/process.h"

void guard_init(floop *loop)
{
    loop->guard.owner = thread_identity();
    atomic_init(&loop->guard.admitted, NULL);
}

void guard_look_twice(floop *loop)
{
    atomic_store_explicit(&loop->guard.admitted, NULL, memory_order_relaxed);
}

void guard_close(floop *loop)
{
    loop->guard.closing = true;
    guard_look_twice(loop);
}

INLINE_ACROSS_FILES bool loop_is_closing(const floop *loop)
{
    return loop->guard.closing;
}

static NEVER_INLINE int refuse_stranger(const floop *loop, const char *call)
{
    if (object_is_gone(loop, OBJECT_LOOP, call))
        return FLOOP_EINVAL;
    floop_fail(FLOOP_ETHREAD, "%s: called from a thread that does not own the loop; use a sender",
               call);
    return FLOOP_ETHREAD;
}

INLINE_ACROSS_FILES int guard_thread(const floop *loop, const char *call)
{
    if (UNLIKELY(!loop))
        return fail_null(call, "loop");
    if (LIKELY(loop->guard.owner == thread_identity()))
        return 0;
    return refuse_stranger(loop, call) == FLOOP_ETHREAD ? FLOOP_ETHREAD : FLOOP_EINVAL;
}

NEVER_INLINE int floop_check(floop *loop, const char *call)
{
    const int error = guard_thread(loop, call);
    if (error)
        return error;
    if (loop->guard.closing)
        return floop_fail(FLOOP_ECANCELED, "%s: the loop is being destroyed", call);
    /* Inside a run the host need not be woken, as the run tells it what is left when it ends. */
    if (loop->run.mode == RUN_NONE && loop->host.doorbell)
        doorbell_ring(loop->host.doorbell, true);
    /* In the checked mode every call comes this way. */
    if (checks_are_on())
        checks_watch_ids(loop);
    else
        atomic_store_explicit(&loop->guard.admitted, loop->guard.owner, memory_order_relaxed);
    return 0;
}

INLINE_ACROSS_FILES bool guard_is_open(const floop *loop)
{
    return LIKELY(loop) && LIKELY(atomic_load_explicit(&loop->guard.admitted,
                                                       memory_order_relaxed) == thread_identity());
}

INLINE_ACROSS_FILES int guard_admit(floop *loop, const char *call)
{
    if (LIKELY(guard_is_open(loop)))
        return 0;
    const int error = floop_check(loop, call);
    return loop ? error : FLOOP_EINVAL;
}

INLINE_ACROSS_FILES int guard_settle(floop *loop, const char *call)
{
    const int error = guard_thread(loop, call);
    return error || loop->guard.closing ? error : guard_admit(loop, call);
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

INLINE_ACROSS_FILES void guard_release(floop *loop, floop_release_fn *release, void *data)
{
    if (!release)
        return;
    guard_begin_hook(loop);
    release(data);
    guard_end_hook(loop);
}

INLINE_ACROSS_FILES void guard_hook(floop *loop, floop_fn *hook, void *data)
{
    if (!hook)
        return;
    guard_begin_hook(loop);
    hook(loop, data);
    guard_end_hook(loop);
}
