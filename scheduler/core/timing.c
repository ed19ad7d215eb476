#include "scheduler/core/timing.h"

#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/tracing.h"

/* Slices are measured on `timing.now`, so it must not grow stale even with no deadline near. */
#define LONGEST_UNREAD (250 * MICROSECOND)
#define SHORT_STEP MICROSECOND

enum {
    MOST_UNREAD_STEPS = LONGEST_UNREAD / SHORT_STEP,
    MOST_TASKS_AT_ONE_INSTANT = 100000,
    TASK_COST_MEMORY = 4, /* the weight of the past in the average cost */
};

static void set_tripwire(floop *loop)
{
    struct timing *timing = &loop->timing;
    nanos next = nanos_min(loop->frames.start_at, loop->run.end);
    if (!timer_is_due(loop))
        next = nanos_min(next, timing->timer_at);
    /* A long task is only seen if the wire trips well before its threshold. */
    const nanos allowance = nanos_min(next - timing->now, loop->blame.long_task / 4);

    if (allowance <= 0 || loop->clock.is_virtual || loop->trace)
        timing->wire.kind = TRIP_ALWAYS;
    else if (timing->steps_are_short && allowance > timing->tick_allowance)
        timing->wire.kind = TRIP_ON_KERNEL_TICK;
    else
        timing->wire.kind = TRIP_ON_CYCLES;
    timing->wire.allowance = (uint64_t)nanos_min(allowance, LONGEST_UNREAD);
    timing->trusted_until = loop->steps + MOST_UNREAD_STEPS;
    tripwire_reset(&timing->wire);
}

/* One posted task runs between frames whatever its length, or long ones would never run. */
static bool posted_task_would_delay_frame(const floop *loop)
{
    const struct timing *timing = &loop->timing;
    return loop->frames.start_at != NEVER && timing->now < loop->frames.start_at &&
           timing->posted_in_frame == loop->stats.frames &&
           timing->now + timing->task_cost > loop->frames.plan.latest;
}

static void restart_at(floop *loop, nanos now)
{
    struct timing *timing = &loop->timing;
    if (now != timing->now)
        timing->moved_at_step = loop->steps;
    timing->now = now;
    timing->read_at_step = loop->steps;
    timing->timer_at = wheel_soonest(&loop->wheel, &loop->slab);
    timing->tasks_held = posted_task_would_delay_frame(loop);
    loop->blame.charged_until = now;
    loop->blame.of_task.spent = 0;
    set_tripwire(loop);
}

void timing_restart(floop *loop)
{
    restart_at(loop, loop_time(loop));
}

static void learn_step_cost(floop *loop, nanos elapsed)
{
    struct timing *timing = &loop->timing;
    const nanos steps = (nanos)(loop->steps - timing->read_at_step);
    if (steps == 0)
        return;
    timing->steps_are_short = elapsed < steps * SHORT_STEP;
    if (loop_phase(loop) == FLOOP_PHASE_TASKS) {
        timing->task_cost += (elapsed / steps - timing->task_cost) / TASK_COST_MEMORY;
        timing->posted_in_frame = loop->stats.frames;
    }
}

/* Keeps an endless chain of tasks from freezing virtual time. */
static void leave_endless_instant(floop *loop)
{
    const nanos now = loop->timing.now;
    const nanos frame_at = nanos_max(loop->frames.start_at, loop->frames.tasks_until);
    const nanos next = nanos_min(loop->timing.timer_at, nanos_min(frame_at, loop->run.end));
    if (loop->steps - loop->timing.moved_at_step < MOST_TASKS_AT_ONE_INSTANT ||
        loop_clock_is_held(loop) || next == NEVER)
        return;
    if (next > now) {
        loop->clock.virtual_now = next;
        timing_restart(loop);
    } else if (loop->run.end <= now && loop->timing.timer_at > now) {
        loop->run.finishing = true;
    }
}

static void report_long_task(floop *loop, nanos elapsed)
{
    const struct suspect longest = loop->blame.of_task;
    loop->stats.long_tasks++;
    report(loop, FLOOP_REPORT_LONG_TASK, &(struct suspect){longest.name, longest.origin, elapsed},
           0, "long task: %s held the loop for %.1f ms", longest.name, nanos_to_ms(elapsed));
}

void timing_check(floop *loop)
{
    nanos now = loop_time(loop);
    const nanos elapsed = now - loop->timing.now;
    blame_charge(loop, now, loop->blame.last_name, loop->blame.last_origin);
    learn_step_cost(loop, elapsed);
    if (UNLIKELY(elapsed >= loop->blame.long_task)) {
        report_long_task(loop, elapsed);
        now = loop_time(loop);
    }
    if (UNLIKELY(loop->trace) && chrome_trace_has_failed(loop->trace))
        tracing_report_failure(loop);
    restart_at(loop, now);
    if (loop->clock.is_virtual && loop->frames.stage == FRAME_NOT_RUNNING)
        leave_endless_instant(loop);
}
