#include "scheduler/frames/next_frame.h"

#include <frameloop/embed.h>

#include "scheduler/work_left.h"

#define USUAL_HZ 60.0

static double nominal_hz(const struct frames *frames)
{
    if (frames->chosen_hz > 0)
        return frames->chosen_hz;
    return frames->display.hz > 0 ? frames->display.hz : USUAL_HZ;
}

void frames_init(floop *loop, double hz)
{
    struct frames *frames = &loop->frames;
    frames->start_at = NEVER;
    frames->chosen_hz = hz;
    pacer_init(&frames->pacer, nominal_hz(frames));
}

bool frame_is_wanted(const floop *loop)
{
    return !queue_is_empty(&loop->queues, PLACE_FRAME) && !loop->frames.display.hidden;
}

void frames_ask_host(floop *loop)
{
    struct frames *frames = &loop->frames;
    if (!frames->host.wanted || frames->host.asked || frames->stage != FRAME_NOT_RUNNING ||
        !frame_is_wanted(loop) || loop->guard.closing)
        return;
    frames->host.asked = true;
    guard_hook(loop, frames->host.wanted, frames->host.data);
}

void frames_plan(floop *loop, nanos requested)
{
    struct frames *frames = &loop->frames;
    /* A frame in progress plans the next when it ends. */
    if (frames->stage != FRAME_NOT_RUNNING)
        return;
    frames->start_at = NEVER;
    loop_interrupt(loop);
    if (!frame_is_wanted(loop))
        return;
    frames->plan = pacer_plan(&frames->pacer, requested);
    if (frames->host.wanted)
        frames_ask_host(loop);
    else
        frames->start_at = frames->plan.start;
}

struct callback frames_request(floop *loop, const char *name, floop_frame_fn *fn, void *data,
                               const char *call)
{
    const bool is_first = queue_is_empty(&loop->queues, PLACE_FRAME);
    const struct callback request =
        callback_create(loop, FLOOP_KIND_FRAME, name, (union callback_fn){.frame = fn}, data, call);
    if (!request.record)
        return request;
    queue_push(&loop->queues, PLACE_FRAME, request);
    if (is_first)
        frames_plan(loop, loop_time(loop));
    return request;
}

void frames_begin_run(floop *loop, nanos now)
{
    struct frames *frames = &loop->frames;
    if (frames->tasks_until && loop->steps == frames->steps_at_end)
        frames_let_tasks_go_first(frames, now);
}

bool frame_is_due(const floop *loop)
{
    const struct frames *frames = &loop->frames;
    if (loop->timing.now < frames->start_at)
        return false;
    /* Frames must not starve timers and I/O, not even when each run has time for only one. */
    const bool task_has_run = loop->steps != frames->steps_at_end;
    if (frames->plan.rested && (task_has_run || !loop->turn.was_cut_by_frame))
        return true;
    if (!task_is_runnable(loop))
        return task_has_run || !loop->poller.must_ask;
    return task_has_run && loop->timing.now >= frames->tasks_until;
}

floop_id floop_request_animation_frame_named(floop *loop, const char *name, floop_frame_fn *fn,
                                             void *data)
{
    static const char call[] = "floop_request_animation_frame";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback request = frames_request(loop, name, fn, data, call);
    return request.record ? callback_id(loop, request) : 0;
}

floop_id(floop_request_animation_frame)(floop *loop, floop_frame_fn *fn, void *data)
{
    return floop_request_animation_frame_named(loop, NULL, fn, data);
}

const floop_frame *floop_current_frame(const floop *loop)
{
    return guard_thread(loop, __func__) ? NULL : &loop->frames.info;
}

bool floop_frame_wanted(const floop *loop)
{
    return guard_thread(loop, __func__) == 0 && frame_is_wanted(loop);
}

/* Detaching is allowed during destroy, when an add-on's ids end. */
static int guard_change(floop *loop, bool attaches, const char *call)
{
    const int error = guard_thread(loop, call);
    return error || (loop->guard.closing && !attaches) ? error : guard_admit(loop, call);
}

static int check_display(const floop_display *display, const char *call)
{
    if (!display->present)
        return fail_null(call, "present function");
    if (display->hz != 0 && !(display->hz >= LEAST_HZ && display->hz <= MOST_HZ))
        return floop_fail(FLOOP_EINVAL, "%s: hz must be 0, or from %g to %g, not %g", call,
                          LEAST_HZ, MOST_HZ, display->hz);
    return floop_check_reserved(display->reserved, sizeof display->reserved, call);
}

int floop_set_display(floop *loop, const floop_display *display)
{
    int error = guard_change(loop, display, __func__);
    if (!error && display)
        error = check_display(display, __func__);
    if (error)
        return error;
    struct frames *frames = &loop->frames;
    const floop_display old = frames->display;
    frames->display = display ? *display : (floop_display){0};
    const bool is_other = old.self != frames->display.self || old.hz != frames->display.hz ||
                          !old.present != !display;
    if (is_other)
        pacer_set_display(&frames->pacer, nominal_hz(frames), display);
    pacer_expect(&frames->pacer, frames->display.vsync);
    if (old.hidden && !frames->display.hidden)
        pacer_rest(&frames->pacer);
    if (is_other || old.hidden != frames->display.hidden)
        frames_plan(loop, loop_time(loop));
    return 0;
}

int floop_set_frame_clock(floop *loop, floop_fn *wanted, void *data)
{
    const int error = guard_change(loop, wanted, __func__);
    if (error)
        return error;
    loop->frames.host.wanted = wanted;
    loop->frames.host.data = data;
    loop->frames.host.asked = false;
    frames_plan(loop, loop_time(loop));
    return 0;
}
