/* When the next frame starts. */
#ifndef SCHEDULER_FRAMES_NEXT_FRAME_H
#define SCHEDULER_FRAMES_NEXT_FRAME_H

#include "scheduler/core/tripwire.h"

void next_frame_init(floop *loop);

/* Plans the next frame as if it had been requested at that time, or asks the host for it. */
void next_frame_plan(floop *loop, nanos requested);

/* Forgets the plan, because its frame has begun or its last request is cancelled. */
static inline void next_frame_drop(floop *loop)
{
    loop->next_frame.start_at = NEVER;
    loop_interrupt(loop);
}

/* Takes note of the frame that has just ended. After a slow one, tasks get a share of the time
 * before the next may start. */
void next_frame_follow(floop *loop, nanos ended, bool was_slow);

/* The time between two runs does not count as that share. */
void next_frame_begin_run(floop *loop, nanos now);

/* When the next frame is expected to start, or NEVER. */
static inline nanos next_frame_expected(const floop *loop)
{
    return loop->next_frame.start_at;
}

/* One posted task runs between frames whatever its length, or long ones would never run. */
static inline bool next_frame_holds_tasks(const floop *loop)
{
    const struct timing *timing = &loop->timing;
    return loop->next_frame.start_at != NEVER && timing->now < loop->next_frame.start_at &&
           timing->posted_in_frame == loop->rendering.count &&
           timing->now + timing->task_cost > loop->next_frame.plan.latest;
}

#endif
