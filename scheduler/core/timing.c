#include "scheduler/core/timing.h"

#include "scheduler/core/run.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/reports.h"
#include "scheduler/inspect/tracing.h"

#define USUAL_LONG_TASK (50 * MILLISECOND)

enum {
    MOST_TASKS_AT_ONE_INSTANT = 100000,
    TASK_COST_MEMORY = 4, /* the weight of the past in the average cost */
};

void timing_init(floop *loop, double long_task_ms)
{
    loop->timing.timer_at = NEVER;
    loop->timing.long_task =
        long_task_ms > 0 ? nanos_max(nanos_from_ms(long_task_ms), 1) : USUAL_LONG_TASK;
}

static void set_tripwire(floop *loop)
{
    const struct timing *timing = &loop->timing;
    if (loop->clock.is_virtual || loop->tracing.trace) {
        tripwire_set(loop, 0, false);
        return;
    }
    nanos next = nanos_min(loop->next_frame.start_at, loop->run.end);
    if (!timer_is_due(loop))
        next = nanos_min(next, timing->timer_at);
    /* A long task is only seen if the wire trips well before its threshold. */
    const nanos allowance = nanos_min(next - timing->now, timing->long_task / 4);
    tripwire_set(loop, allowance, timing->steps_are_short);
}

static void restart_at(floop *loop, nanos now)
{
    struct timing *timing = &loop->timing;
    if (now != timing->now)
        timing->moved_at_step = loop->steps.count;
    timing->now = now;
    timing->read_at_step = loop->steps.count;
    timing->timer_at = wheel_soonest(&loop->wheel, &loop->slab);
    timing->tasks_held = next_frame_holds_tasks(loop);
    blame_restart(loop, now);
    set_tripwire(loop);
}

void timing_restart(floop *loop)
{
    restart_at(loop, loop_time(loop));
}

void timing_restart_after_sleep(floop *loop)
{
    loop->timing.steps_are_short = false;
    timing_restart(loop);
}

static void learn_step_cost(floop *loop, nanos elapsed)
{
    struct timing *timing = &loop->timing;
    const nanos steps = (nanos)(loop->steps.count - timing->read_at_step);
    if (steps == 0)
        return;
    timing->steps_are_short = elapsed < steps * SHORT_STEP;
    if (loop_phase(loop) == PHASE_TASKS) {
        /* Short callbacks of earlier phases, with no reading since, must not halve the cost. */
        const nanos in_phase = (nanos)(loop->steps.count - loop->turn.first_step);
        const nanos tasks = nanos_max(1, nanos_min(steps, in_phase));
        timing->task_cost += (elapsed / tasks - timing->task_cost) / TASK_COST_MEMORY;
        timing->posted_in_frame = loop->rendering.count;
    }
}

/* Keeps an endless chain of tasks from freezing virtual time. */
static void leave_endless_instant(floop *loop)
{
    const nanos now = loop->timing.now;
    const nanos frame_at = nanos_max(loop->next_frame.start_at, loop->next_frame.tasks_until);
    const nanos next = nanos_min(loop->timing.timer_at, nanos_min(frame_at, loop->run.end));
    if (loop->steps.count - loop->timing.moved_at_step < MOST_TASKS_AT_ONE_INSTANT ||
        clock_is_held(loop) || next == NEVER)
        return;
    if (next > now) {
        clock_jump_to(loop, next);
        timing_restart(loop);
    } else if (loop->run.end <= now && loop->timing.timer_at > now) {
        run_end_soon(loop);
    }
}

static void report_long_task(floop *loop, struct suspect longest, nanos elapsed)
{
    loop->timing.long_tasks++;
    report(loop, FLOOP_REPORT_LONG_TASK, &(struct suspect){longest.name, longest.origin, elapsed},
           0, "long task: %s held the loop for %.1f ms", longest.name, nanos_to_ms(elapsed));
}

void timing_check(floop *loop)
{
    nanos now = loop_time(loop);
    const nanos elapsed = now - loop->timing.now;
    blame_charge(loop, now, loop->stack.last_name, loop->stack.last_origin);
    learn_step_cost(loop, elapsed);
    if (UNLIKELY(elapsed >= loop->timing.long_task)) {
        report_long_task(loop, loop->blame.of_task, elapsed);
        now = loop_time(loop);
    }
    if (UNLIKELY(loop->tracing.trace) && chrome_trace_has_failed(loop->tracing.trace))
        tracing_report_failure(loop);
    restart_at(loop, now);
    if (loop->clock.is_virtual && !frame_is_running(loop))
        leave_endless_instant(loop);
}

void timing_check_own_work(floop *loop, const char *name, nanos began)
{
    nanos now = loop_time(loop);
    const struct suspect work = {.name = name, .spent = now - began};
    blame_for_frame(loop, work);
    if (work.spent >= loop->timing.long_task) {
        report_long_task(loop, work, work.spent);
        now = loop_time(loop);
    }
    restart_at(loop, now);
}
