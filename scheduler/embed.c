/* The calls with which a host drives the loop. */
#include <math.h>

#include <frameloop/embed.h>

#include "scheduler/drive.h"
#include "scheduler/escapes.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/frames/rendering.h"
#include "scheduler/frames/system_frames.h"
#include "scheduler/host.h"
#include "scheduler/platform/doorbell.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/work_left.h"

int floop_fd(floop *loop)
{
    int error = guard_thread(loop, __func__);
    if (!error && !loop->host.doorbell)
        error = guard_admit(loop, __func__);
    if (error)
        return error;
    error = loop->host.doorbell ? 0 : host_open_doorbell(loop);
    const int fd = error ? error : doorbell_descriptor(loop->host.doorbell);
    if (fd == FLOOP_ENOTSUP)
        return floop_fail(fd, "%s: this system has no such descriptor; use floop_set_wake_callback",
                          __func__);
    return fd < 0 ? floop_fail(fd, "%s: %s", __func__, floop_strerror(fd)) : fd;
}

int floop_set_wake_callback(floop *loop, floop_wake_fn *wake, void *data)
{
    int error = wake ? guard_admit(loop, __func__) : guard_thread(loop, __func__);
    if (error)
        return error;
    if (wake && !loop->host.doorbell)
        error = host_open_doorbell(loop);
    if (!error)
        error = host_set_caller(loop, wake, data);
    return error ? floop_fail(error, "%s: %s", __func__, floop_strerror(error)) : 0;
}

/* A host that waits under one of our callbacks can get nothing run, and must not spin. Nor
 * must one whose loop can no longer run. */
static bool mute_if_nested(floop *loop)
{
    const bool nested = loop_is_busy(loop) || loop->guard.closing || loop->guard.run_left_from;
    if (nested)
        host_mute(loop);
    return nested;
}

double floop_timeout(floop *loop)
{
    if (guard_thread(loop, __func__))
        return -1;
    if (UNLIKELY(loop_is_busy(loop)))
        escapes_notice(loop, __builtin_frame_address(0), BY_TRACES);
    if (mute_if_nested(loop))
        return -1;
    host_clock_ask(loop);
    inputs_gather(loop);
    const nanos wait = host_prepare_wait(loop);
    return wait == NEVER ? -1 : nanos_to_ms(wait);
}

int floop_dispatch(floop *loop, double budget_ms)
{
    const int error = guard_outermost(loop, TO_DISPATCH, __func__);
    if (error == FLOOP_ENESTED || error == FLOOP_EUNWOUND)
        mute_if_nested(loop);
    if (error)
        return error;
    const nanos budget = nanos_from_ms(budget_ms);
    drive_begin(loop, RUN_DISPATCH, budget == LONGEST_TIME ? NEVER : budget, THIS_C_FRAME);
    drive_turns(loop);
    drive_end(loop);
    return 0;
}

bool floop_is_alive(floop *loop)
{
    return guard_thread(loop, __func__) == 0 && !loop->guard.closing && loop_is_alive(loop);
}

int floop_set_frame_clock(floop *loop, floop_fn *wanted, void *data)
{
    const int error = wanted ? guard_admit(loop, __func__) : guard_settle(loop, __func__);
    if (error)
        return error;
    host_clock_set(loop, wanted ? wanted : system_frames_clock(loop), data);
    next_frame_plan(loop, loop_time(loop));
    return 0;
}

int floop_frame_tick(floop *loop, double time_ms, double period_ms)
{
    const int error = guard_outermost(loop, TO_DISPATCH, __func__);
    if (error == FLOOP_ENESTED) {
        host_clock_note_answer(loop);
        loop_interrupt(loop);
    }
    if (error)
        return error;
    if (isnan(time_ms) || time_ms > nanos_to_ms(END_OF_TIME) ||
        !(period_ms >= 0 && period_ms < nanos_to_ms(LONGEST_TIME)))
        return floop_fail(FLOOP_EINVAL, "%s: a time of %g ms with a period of %g ms is not valid",
                          __func__, time_ms, period_ms);
    drive_begin(loop, RUN_NO_TURN, NEVER, THIS_C_FRAME);
    stack_clear(loop);
    timing_restart(loop);
    checkpoint(loop);
    if (frame_is_running(loop) && !loop->run.stopped)
        rendering_run(loop);
    host_clock_note_answer(loop);
    if (time_ms < 0)
        time_ms = nanos_to_ms(loop->timing.now);
    if (host_clock_skips(loop, time_ms, period_ms)) {
        host_clock_ask(loop);
    } else if (frame_is_wanted(loop) && !loop->run.stopped) {
        host_clock_begin_frame(loop, time_ms, period_ms);
        rendering_run(loop);
    }
    drive_end(loop);
    return 0;
}
