#include "scheduler/frames/rendering.h"

#include "scheduler/frames/next_frame.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/microtasks.h"

/* With the host's clock, the timestamp is the host's and the pacer only knows the nominal rate. */
static void describe_host_frame(struct frames *frames, floop_frame *info)
{
    const double period =
        frames->host.period > 0 ? frames->host.period : nanos_to_ms(pacer_period(&frames->pacer));
    const double time = frames->host.time > info->time ? frames->host.time : info->time;
    const double requested = nanos_to_ms(frames->plan.requested);
    const bool rested = info->number == 0 || requested - nanos_to_ms(frames->ended) >= 2 * period;
    const double waited = time - (requested > info->time + period ? requested : info->time);
    const double periods = waited / period + 0.5;
    *info = (floop_frame){
        .time = time,
        .delta = rested ? period : time - info->time,
        .deadline = time + period,
        .period = period,
        .number = info->number + 1,
        .missed = !rested && periods >= 2 && periods < UINT32_MAX ? (unsigned)periods - 1 : 0,
        .paced_by = FLOOP_PACED_BY_HOST,
    };
}

static void report_missed(floop *loop, unsigned missed, const struct suspect *longest)
{
    loop->stats.missed_frames += missed;
    if (loop->trace)
        chrome_trace_missed_frames(loop->trace, loop_time(loop), missed,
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
    struct frames *frames = &loop->frames;
    frames->stage = FRAME_CALLBACKS;
    frames->age_limit = loop->queues.next_age;
    if (frames->host.ticked)
        describe_host_frame(frames, &frames->info);
    else
        pacer_begin_frame(&frames->pacer, &frames->plan, frames->started, &frames->info);
    loop->stats.frames++;

    const struct suspect longest = loop->blame.of_frame;
    loop->blame.of_frame = (struct suspect){0};
    if (frames->info.missed > 0) {
        report_missed(loop, frames->info.missed, &longest);
        checkpoint(loop);
    }
}

static void deliver_input(floop *loop)
{
    while (!loop->run.stopped && loop->inputs.waiting && inputs_deliver(loop))
        checkpoint(loop);
    if (loop->run.stopped)
        return;
    /* Input may have cancelled the last request, or hidden the window. */
    if (frame_is_wanted(loop))
        begin_callbacks(loop);
    else
        loop->frames.stage = FRAME_NOT_RUNNING;
}

static void run_callbacks(floop *loop)
{
    struct frames *frames = &loop->frames;
    while (!loop->run.stopped) {
        if (!queue_has_older(&loop->queues, PLACE_FRAME, frames->age_limit)) {
            frames->stage = FRAME_PRESENT;
            return;
        }
        const struct callback request = queue_pop(&loop->queues, &loop->slab, PLACE_FRAME);
        struct stack_entry entry;
        callback_begin(loop, request, NULL, &entry);
        request.record->fn.frame(loop, &frames->info, request.record->data);
        callback_finish(loop, request, &entry);
        checkpoint(loop);
    }
}

/* Virtual time has no CPU time, so a present that advances the clock counts as blocked. */
static nanos cpu_time(const floop *loop)
{
    return loop->clock.is_virtual ? 0 : thread_cpu_time();
}

/* Waiting for one vsync is no fault: the present answers for its own work, or for a longer wait. */
static void blame_present(floop *loop, const struct frame_times *times)
{
    const nanos waited = times->presented - times->drawn;
    const nanos spent = waited > pacer_period(&loop->frames.pacer) ? waited : times->present_cpu;
    if (spent > loop->blame.of_frame.spent)
        loop->blame.of_frame = (struct suspect){.name = "the present", .spent = spent};
}

static struct frame_times present(floop *loop)
{
    const floop_display *display = &loop->frames.display;
    guard_hook(loop, display->before_present, display->self);
    struct frame_times times = {.started = loop->frames.started, .drawn = loop_time(loop)};
    times.presented = times.drawn;
    if (!display->present)
        return times;

    tracing_begin(loop, "present");
    const nanos cpu_before = cpu_time(loop);
    times.shown = display->present(loop, display->self);
    if (times.shown) {
        times.presented = loop_time(loop);
        times.present_cpu = cpu_time(loop) - cpu_before;
    }
    tracing_end(loop);
    blame_present(loop, &times);
    return times;
}

/* Waiting for one vsync is not slow. A present that works, or whose window is covered, can be. */
static bool was_slow(const struct frame_times *times, nanos period)
{
    return times->drawn + times->present_cpu - times->started > period ||
           times->presented - times->drawn > nanos_max(2 * period, VSYNC_LONGEST_WAIT);
}

static void end_frame(floop *loop, const struct frame_times *times)
{
    struct frames *frames = &loop->frames;
    if (!frames->host.ticked)
        pacer_end_frame(&frames->pacer, times);
    const nanos period = pacer_period(&frames->pacer);
    const nanos drawing = times->drawn - times->started;
    frames->stage = FRAME_NOT_RUNNING;
    frames->ended = times->presented;
    frames->steps_at_end = loop->steps;
    frames->tasks_until = 0;
    if (was_slow(times, period))
        frames_let_tasks_go_first(frames, frames->ended);
    loop->stats.frame_ms = nanos_to_ms(drawing);
    loop->stats.present_ms = nanos_to_ms(times->presented - times->drawn);
}

void rendering_run(floop *loop)
{
    struct frames *frames = &loop->frames;
    frames->started = loop->timing.now;
    tracing_begin(loop, "frame");
    if (frames->stage == FRAME_NOT_RUNNING) {
        frames->stage = FRAME_INPUT;
        frames->start_at = NEVER;
        inputs_gather(loop);
        loop_interrupt(loop);
        checkpoint(loop);
    }
    if (frames->stage == FRAME_INPUT)
        deliver_input(loop);
    if (frames->stage == FRAME_CALLBACKS)
        run_callbacks(loop);
    if (frames->stage == FRAME_PRESENT) {
        const struct frame_times times = present(loop);
        end_frame(loop, &times);
    }
    tracing_end(loop);
    if (frames->stage == FRAME_NOT_RUNNING)
        frames->host.ticked = false;
    frames_plan(loop, frames->started);
    timing_restart(loop);
    /* The present or a hook may have queued a microtask. */
    if (loop->microtasks.waiting)
        checkpoint(loop);
}
