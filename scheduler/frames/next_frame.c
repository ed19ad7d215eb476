#include "scheduler/frames/next_frame.h"

#include "scheduler/core/timing.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/pacer/plan.h"
#include "scheduler/queues/tasks.h"

/* What overdue timers and I/O get after a frame even if there is no time to spare. */
#define LEAST_SHARE (50 * MICROSECOND)

void next_frame_init(floop *loop)
{
    loop->next_frame.start_at = NEVER;
}

void next_frame_plan(floop *loop, nanos requested)
{
    struct next_frame *next = &loop->next_frame;
    /* A frame in progress plans the next one when it ends. */
    if (frame_is_running(loop))
        return;
    next_frame_drop(loop);
    if (!frame_is_wanted(loop))
        return;
    next->plan = plan_frame(&loop->pacer, requested);
    if (loop->host_clock.wanted)
        host_clock_ask(loop);
    else if (next->plan.ready_by != NEVER)
        next->start_at = nanos_max(next->plan.start, next->plan.ready_by);
    else
        next->start_at = next->plan.start;
}

/* Waiting for one vsync is not slow. A present that works, or whose window is covered, can be. */
static nanos share_for_tasks(const struct pacer *pacer, const struct frame_times *times)
{
    const bool runs_free = pacer_is_uncapped(pacer) && !pacer_is_on_display(pacer);
    const nanos interval = runs_free ? pacer_period(pacer) : plan_interval(pacer);
    const nanos worked = times->drawn + times->present_cpu - times->started -
                         (pacer->waits_in_drawing ? times->drawing_wait : 0);
    const bool was_slow = worked > interval || times->presented - times->drawn >
                                                   nanos_max(2 * interval, VSYNC_LONGEST_WAIT);
    const nanos after_slow = was_slow ? interval / 4 : 0;
    return runs_free ? nanos_max(after_slow, (times->presented - times->started) / 3) : after_slow;
}

static void begin_shares(struct next_frame *next, nanos now)
{
    next->followed_at = now;
    next->tasks_until = next->tasks_share ? now + next->tasks_share : 0;
}

void next_frame_follow(floop *loop, const struct frame_times *times)
{
    loop->next_frame.steps_before = loop->steps.count;
    loop->next_frame.tasks_share = share_for_tasks(&loop->pacer, times);
    begin_shares(&loop->next_frame, times->presented);
}

void next_frame_begin_run(floop *loop, nanos now)
{
    if (loop->steps.count == loop->next_frame.steps_before)
        begin_shares(&loop->next_frame, now);
}

bool next_frame_lets_overdue_go(const floop *loop)
{
    const struct next_frame *next = &loop->next_frame;
    const nanos spare = nanos_min(next->plan.last_start - next->followed_at, 2 * SLICE_TIME);
    const nanos most = nanos_min(SLICE_TIME, plan_interval(&loop->pacer) / 4);
    const nanos share = nanos_max(LEAST_SHARE, nanos_min(most, spare * 3 / 4));
    const nanos steps = (nanos)(loop->steps.count - next->steps_before);
    const nanos spent = loop->timing.now - next->followed_at;
    /* The next step is likely to take as long as those before it. */
    return steps < SLICE_STEPS && spent + (steps > 0 ? spent / steps : 0) <= share;
}

/* Where a frame may start early, it starts between two tasks: before the first that would make it
 * late, and after any timer that is due. Tasks then get the time after it, and none is left idle.
 */
static void fit_between_tasks(floop *loop, nanos task_end)
{
    struct next_frame *next = &loop->next_frame;
    const struct frame_plan *plan = &next->plan;
    const nanos now = loop->timing.now;
    const bool is_held = task_end > plan->latest;
    const bool is_risky = task_end > plan->safe && now >= plan->earliest;
    if ((is_held || is_risky) && !timer_is_due(loop))
        next->start_at = nanos_max(now, plan->earliest);
    else
        next->start_at = plan->safe;
}

bool next_frame_weigh_task(floop *loop)
{
    const struct next_frame *next = &loop->next_frame;
    const nanos now = loop->timing.now;
    const nanos task_end = now + loop->timing.task_cost;
    if (now < next->start_at && next->plan.ready_by != NEVER)
        return false;
    if (now < next->start_at && next->plan.earliest < next->plan.start &&
        (loop->queues.occupied & TASK_PLACES))
        fit_between_tasks(loop, task_end);
    if (now < next->start_at)
        return task_end > next->plan.latest;
    return now >= next->tasks_until && !next->plan.rested && next_frame_lets_overdue_go(loop);
}
