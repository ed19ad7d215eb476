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

/* The system has started a frame, so the loop's own is due at once. */
static inline void next_frame_make_due(floop *loop)
{
    loop->next_frame.start_at = 0;
    loop_interrupt(loop);
}

/* Takes note of the frame that has just ended. After a slow one, tasks get a share of the time
 * before the next may start. */
void next_frame_follow(floop *loop, const struct frame_times *times);

/* The time between two runs does not count as any share. */
void next_frame_begin_run(floop *loop, nanos now);

/* True while timers and I/O that fell due during the last frame may still go before the next. */
bool next_frame_lets_overdue_go(const floop *loop);

/* When the next frame is expected to start, or NEVER. */
static inline nanos next_frame_expected(const floop *loop)
{
    const struct next_frame *next = &loop->next_frame;
    const bool awaits_display = next->start_at != NEVER && next->plan.ready_by != NEVER;
    return awaits_display && next->plan.start > loop->timing.now ? next->plan.start
                                                                 : next->start_at;
}

bool next_frame_weigh_task(floop *loop);

/* Returns true if posted tasks must wait for the frame, which may then start sooner. One runs
 * between frames whatever its length, or long ones would never run. */
static inline bool next_frame_holds_tasks(floop *loop)
{
    return loop->next_frame.start_at != NEVER &&
           loop->timing.posted_in_frame == loop->rendering.count && next_frame_weigh_task(loop);
}

#endif
