#include "scheduler/frames/rendering.h"

#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/reports.h"
#include "scheduler/inspect/tracing.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/records/callbacks.h"

static void report_missed(floop *loop, unsigned missed, const struct suspect *longest)
{
    loop->rendering.missed += missed;
    if (loop->tracing.trace)
        chrome_trace_missed_frames(loop->tracing.trace, loop_time(loop), missed,
                                   longest->name ? longest->name : "");
    if (longest->name)
        report(loop, FLOOP_REPORT_MISSED_FRAME, longest, 0,
               "missed %u frame%s: the longest callback was %s, at %.1f ms", missed,
               missed == 1 ? "" : "s", longest->name, nanos_to_ms(longest->spent));
    else
        report(loop, FLOOP_REPORT_MISSED_FRAME, longest, 0,
               "missed %u frame%s, with no callback to blame", missed, missed == 1 ? "" : "s");
}

static void begin_callbacks(floop *loop)
{
    struct rendering *frame = &loop->rendering;
    frame->stage = FRAME_CALLBACKS;
    frame->age_limit = loop->queues.next_age;
    const floop_frame last = frame->info;
    if (loop->host_clock.ticked)
        frame->info = host_clock_describe(loop, &frame->info);
    else
        pacer_begin_frame(&loop->pacer, &loop->next_frame.plan, frame->started, &frame->info);
    frame->info.elapsed = last.number ? frame->info.time - last.time : frame->info.delta;
    loop->rendering.count++;

    const struct suspect longest = blame_begin_frame(loop);
    if (frame->info.missed > 0) {
        report_missed(loop, frame->info.missed, &longest);
        checkpoint(loop);
    }
}

/* Input that is left after a quarter of a period is delivered between frames. */
static void deliver_input(floop *loop)
{
    const nanos until = loop->rendering.started + pacer_period(&loop->pacer) / 4;
    while (!loop->run.stopped && loop->inputs.waiting && inputs_deliver(loop)) {
        checkpoint(loop);
        if (loop_time(loop) >= until)
            break;
    }
    if (loop->run.stopped)
        return;
    /* Input may have cancelled the last request, or hidden the window. */
    if (frame_is_wanted(loop))
        begin_callbacks(loop);
    else
        loop->rendering.stage = FRAME_NOT_RUNNING;
}

static void run_callbacks(floop *loop)
{
    struct rendering *frame = &loop->rendering;
    while (!loop->run.stopped) {
        if (!queue_has_older(&loop->queues, PLACE_FRAME, frame->age_limit)) {
            frame->stage = FRAME_PRESENT;
            return;
        }
        const struct callback request = queue_pop(&loop->queues, &loop->slab, PLACE_FRAME);
        callback_begin(loop, request, NULL);
        request.record->fn.frame(loop, &frame->info, request.record->data);
        callback_finish(loop, request, KIND_FRAME);
        checkpoint(loop);
    }
}

/* Virtual time has no CPU time, so a present that advances the clock counts as blocked. */
static nanos cpu_time(const floop *loop)
{
    return loop->clock.is_virtual ? 0 : thread_cpu_time();
}

static bool times_drawing_wait(const floop *loop)
{
    return !loop->clock.is_virtual && pacer_looks_into_drawing(&loop->pacer);
}

/* Waiting for one vsync is no fault: the present answers for its own work, or for a longer wait. */
static void blame_present(floop *loop, const struct frame_times *times)
{
    const nanos waited = times->presented - times->drawn;
    const nanos spent = waited > pacer_period(&loop->pacer) ? waited : times->present_cpu;
    blame_for_frame(loop, (struct suspect){.name = "the present", .spent = spent});
}

static struct frame_times present(floop *loop)
{
    const floop_display *display = &loop->display.attached;
    guard_hook(loop, display->before_present, display->self);
    /* Reading this clock can block, as under Wine. That must not count as the present's wait. */
    const nanos cpu_before = display->present ? cpu_time(loop) : 0;
    struct frame_times times = {.started = loop->rendering.started, .drawn = loop_time(loop)};
    times.presented = times.drawn;
    if (!display->present)
        return times;

    tracing_begin(loop, "present");
    if (loop->rendering.cpu_at_start > 0)
        times.drawing_wait =
            times.drawn - times.started - (cpu_before - loop->rendering.cpu_at_start);
    times.shown = display->present(loop, display->self);
    if (times.shown) {
        times.presented = loop_time(loop);
        times.present_cpu = cpu_time(loop) - cpu_before;
    }
    tracing_end(loop);
    blame_present(loop, &times);
    return times;
}

static void end_frame(floop *loop, const struct frame_times *times)
{
    struct rendering *frame = &loop->rendering;
    if (!loop->host_clock.ticked)
        pacer_end_frame(&loop->pacer, times);
    frame->stage = FRAME_NOT_RUNNING;
    frame->ended = times->presented;
    frame->drawing_took = times->drawn - times->started;
    frame->present_took = times->presented - times->drawn;
    next_frame_follow(loop, times);
}

void rendering_run(floop *loop)
{
    struct rendering *frame = &loop->rendering;
    frame->started = loop->timing.now;
    frame->cpu_at_start = times_drawing_wait(loop) ? cpu_time(loop) : 0;
    tracing_begin(loop, "frame");
    if (frame->stage == FRAME_NOT_RUNNING) {
        frame->stage = FRAME_INPUT;
        next_frame_drop(loop);
        inputs_gather(loop);
        checkpoint(loop);
    }
    if (frame->stage == FRAME_INPUT)
        deliver_input(loop);
    if (frame->stage == FRAME_CALLBACKS)
        run_callbacks(loop);
    if (frame->stage == FRAME_PRESENT) {
        const struct frame_times times = present(loop);
        end_frame(loop, &times);
    }
    tracing_end(loop);
    if (frame->stage == FRAME_NOT_RUNNING)
        host_clock_end_frame(loop);
    next_frame_plan(loop, frame->started);
    timing_restart(loop);
    /* The present or a hook may have queued a microtask. */
    if (loop->microtasks.waiting)
        checkpoint(loop);
}

const floop_frame *floop_current_frame(const floop *loop)
{
    return guard_thread(loop, __func__) ? NULL : &loop->rendering.info;
}
