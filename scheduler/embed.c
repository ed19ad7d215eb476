/* The calls with which a host drives the loop. */
#include <math.h>

#include <frameloop/embed.h>

#include "scheduler/drive.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/frames/rendering.h"
#include "scheduler/host.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/work_left.h"

int floop_fd(floop *loop)
{
    int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (loop->doorbell.open)
        return loop->doorbell.fd;
    error = guard_admit(loop, __func__);
    if (error)
        return error;
    error = doorbell_open(&loop->doorbell, uv_backend_fd(&loop->poller.uv));
    if (error)
        return floop_fail(error, "%s: %s", __func__, floop_strerror(error));
    if (loop_is_busy(loop))
        doorbell_ring(&loop->doorbell, true);
    else
        host_prepare_wait(loop);
    return loop->doorbell.fd;
}

/* A host that waits under one of our callbacks can get nothing run, and must not spin. */
static bool mute_if_nested(floop *loop)
{
    const bool nested = loop_is_busy(loop) || loop->guard.closing;
    if (nested)
        doorbell_mute(&loop->doorbell, true);
    return nested;
}

double floop_timeout(floop *loop)
{
    if (guard_thread(loop, __func__) || mute_if_nested(loop))
        return -1;
    frames_ask_host(loop);
    inputs_gather(loop);
    const nanos wait = host_prepare_wait(loop);
    return wait == NEVER ? -1 : nanos_to_ms(wait);
}

int floop_dispatch(floop *loop, double budget_ms)
{
    const int error = guard_outermost(loop, __func__);
    if (error == FLOOP_ENESTED)
        mute_if_nested(loop);
    if (error)
        return error;
    const nanos budget = nanos_from_ms(budget_ms);
    drive_begin(loop, RUN_DISPATCH, budget == LONGEST_TIME ? NEVER : budget);
    drive_turns(loop);
    drive_end(loop);
    return 0;
}

bool floop_is_alive(floop *loop)
{
    return guard_thread(loop, __func__) == 0 && !loop->guard.closing && loop_is_alive(loop);
}

int floop_enter(floop *loop, const char *name)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    size_t depth = 0;
    for (const struct stack_entry *open = loop->stack.top; open; open = open->below)
        depth += open->kind == FLOOP_KIND_FOREIGN;
    if (depth == DEEPEST_FOREIGN)
        return floop_fail(FLOOP_ELIMIT, "%s: brackets nest at most %d deep", __func__,
                          DEEPEST_FOREIGN);
    if (!loop->stack.top && loop->guard.hooks == 0)
        timing_restart(loop);
    loop->foreign[depth] =
        (struct stack_entry){.name = name_or_default(name), .kind = FLOOP_KIND_FOREIGN};
    stack_push_nested(loop, &loop->foreign[depth]);
    return 0;
}

int floop_leave(floop *loop)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    const struct stack_entry *top = loop->stack.top;
    if (!top || top->kind != FLOOP_KIND_FOREIGN)
        return floop_fail(FLOOP_EINVAL, "%s: this callback has no floop_enter open", __func__);
    stack_pop_nested(loop, top);
    if (loop->stack.top || loop->guard.hooks > 0)
        return 0;
    const bool is_outermost = loop->run.mode == RUN_NONE;
    if (is_outermost)
        drive_begin(loop, RUN_NO_TURN, NEVER);
    loop_interrupt(loop);
    checkpoint(loop);
    if (is_outermost)
        drive_end(loop);
    return 0;
}

int floop_frame_tick(floop *loop, double time_ms, double period_ms)
{
    const int error = guard_outermost(loop, __func__);
    if (error == FLOOP_ENESTED) {
        loop->frames.host.asked = false;
        loop_interrupt(loop);
    }
    if (error)
        return error;
    if (isnan(time_ms) || time_ms > nanos_to_ms(END_OF_TIME) ||
        !(period_ms >= 0 && period_ms < nanos_to_ms(LONGEST_TIME)))
        return floop_fail(FLOOP_EINVAL, "%s: a time of %g ms with a period of %g ms is not valid",
                          __func__, time_ms, period_ms);
    struct frames *frames = &loop->frames;
    drive_begin(loop, RUN_NO_TURN, NEVER);
    stack_clear(loop);
    timing_restart(loop);
    checkpoint(loop);
    if (frames->stage != FRAME_NOT_RUNNING && !loop->run.stopped)
        rendering_run(loop);
    frames->host.asked = false;
    if (frame_is_wanted(loop) && !loop->run.stopped) {
        frames->host.ticked = true;
        frames->host.time = time_ms < 0 ? nanos_to_ms(loop->timing.now) : time_ms;
        frames->host.period = period_ms;
        rendering_run(loop);
    }
    drive_end(loop);
    return 0;
}
