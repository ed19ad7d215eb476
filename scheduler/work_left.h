/* What is left to do: what can run now, when more can, and whether the loop should wait for it. */
#ifndef SCHEDULER_WORK_LEFT_H
#define SCHEDULER_WORK_LEFT_H

#include "scheduler/core/timing.h"
#include "scheduler/platform/poller.h"
#include "scheduler/queues/chores.h"
#include "scheduler/queues/tasks.h"

#define PHASE_PLACES (PLACE_BIT(PLACE_FRAME) - PLACE_BIT(PLACE_PENDING))

static inline bool posted_task_is_runnable(const floop *loop)
{
    return (loop->queues.occupied & TASK_PLACES) && !loop->timing.tasks_held;
}

/* True if a callback of any phase but idle can run now. */
static inline bool task_is_runnable(const floop *loop)
{
    return posted_task_is_runnable(loop) || (loop->queues.occupied & PHASE_PLACES) ||
           timer_is_due(loop) || loop->inputs.waiting;
}

/* When the first idle callback may run, as far as is known now. */
nanos next_idle_time(const floop *loop);

/* When there is next something to run, or NEVER. It is at most `timing.now` if there is already. */
nanos next_work_time(const floop *loop);

/* True if anything is left that a run should wait for. */
static ALWAYS_INLINE bool loop_is_alive(floop *loop)
{
    return loop->callbacks.live > loop->callbacks.weak || loop->microtasks.waiting ||
           frame_is_running(loop) || chore_is_waiting(loop) ||
           poller_is_alive(loop->poll_phase.poller);
}

#endif
