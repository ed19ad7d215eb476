#include "scheduler/work_left.h"

#include "scheduler/queues/idle.h"

/* Long work should let the loop look for input this often. */
#define LONGEST_UNPOLLED (5 * MILLISECOND)

nanos next_idle_time(const floop *loop)
{
    /* A task that is held back for the frame still ranks above idle work. */
    return loop->queues.occupied & TASK_PLACES ? NEVER : idle_start_time(loop);
}

nanos next_work_time(const floop *loop)
{
    if (task_is_runnable(loop) || loop->microtasks.waiting || frame_is_running(loop) ||
        chore_is_waiting(loop))
        return 0;
    const nanos timer_at = wheel_soonest(&loop->wheel, &loop->slab);
    return nanos_min(nanos_min(timer_at, loop->next_frame.start_at),
                     nanos_min(next_idle_time(loop), loop->inputs.gather_at));
}

static bool more_urgent_task_waits(const floop *loop)
{
    const struct context *context = stack_context(loop);
    const floop_priority priority = context ? context->priority : FLOOP_PRIORITY_USER_VISIBLE;
    const enum place own =
        loop_phase(loop) == PHASE_IDLE ? PLACE_PENDING : task_place(priority, CONTINUATION);
    return loop->queues.occupied & (PLACE_BIT(own) - 1);
}

/* A host's budget counts as one slice at least. Otherwise, work that asks floop_should_yield before
 * each piece would never move on under a small budget. */
static bool budget_is_spent(const struct run *run, nanos now)
{
    return run->mode == RUN_DISPATCH && now >= nanos_max(run->end, run->began + SLICE_TIME);
}

bool floop_should_yield(const floop *loop)
{
    if (guard_thread(loop, __func__))
        return false;
    const nanos now = loop_time(loop);
    return now >= loop->next_frame.start_at || now >= wheel_soonest(&loop->wheel, &loop->slab) ||
           !queue_is_empty(&loop->queues, PLACE_NEXT_TURN) || more_urgent_task_waits(loop) ||
           budget_is_spent(&loop->run, now) ||
           (loop->run.mode != RUN_NONE && now - loop->poll_phase.asked_at >= LONGEST_UNPOLLED);
}
