#include "scheduler/host.h"

#include "scheduler/poll_phase.h"
#include "scheduler/work_left.h"

/* libuv has timers of the program's, and asks for 0 until it has told the kernel of new watches. */
static nanos libuv_wait(floop *loop)
{
    uv_update_time(&loop->poller.uv);
    const int ms = uv_backend_timeout(&loop->poller.uv);
    return ms < 0 ? NEVER : ms * MILLISECOND;
}

nanos host_prepare_wait(floop *loop)
{
    timing_restart(loop);
    const nanos now = loop->timing.now;
    const nanos for_libuv = libuv_wait(loop);
    nanos next = next_work_time(loop);
    if (loop->clock.is_virtual && loop_clock_is_held(loop) && next > now)
        next = NEVER;
    if (for_libuv == 0 || (for_libuv != NEVER && !loop->clock.is_virtual))
        next = nanos_min(next, now + for_libuv);
    if (loop->slab.may_shrink)
        next = now;

    if (loop->doorbell.open) {
        doorbell_mute(&loop->doorbell, false);
        doorbell_ring(&loop->doorbell, next <= now);
        if (next > now) {
            poller_set_alarm(loop, next);
            guard_look_twice(loop);
        }
    }
    return next == NEVER ? NEVER : nanos_max(next - now, 0);
}
