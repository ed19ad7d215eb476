/* The run in progress: how long it may last, and why it may have to end sooner. */
#ifndef SCHEDULER_CORE_RUN_H
#define SCHEDULER_CORE_RUN_H

#include "scheduler/core/tripwire.h"
#include "scheduler/seams/lifetime.h"

/* The run may last `length` from `now`, and that may be NEVER. */
static inline void run_open(floop *loop, enum run_mode mode, nanos now, nanos length,
                            struct c_frame frame)
{
    loop->run = (struct run){.mode = mode,
                             .owes_turn = length == 0,
                             .began = now,
                             .end = length == NEVER ? NEVER : now + length,
                             .work_before = loop->steps.count + loop->rendering.count,
                             .frame = frame};
}

static inline void run_close(floop *loop)
{
    loop->run = (struct run){.mode = RUN_NONE, .end = NEVER};
}

/* Ends the run after the current callback. */
void run_stop(floop *loop);

static inline void run_note_whole_turn(floop *loop)
{
    loop->run.owes_turn = false;
}

/* A delayed task has fallen due, and now waits in the queue of posted tasks. */
static inline void run_note_due_task(floop *loop, nanos deadline)
{
    loop->run.owed_tasks += deadline <= loop->run.end;
}

static ALWAYS_INLINE void run_note_posted_task(floop *loop)
{
    if (UNLIKELY(loop->run.owed_tasks > 0))
        loop->run.owed_tasks--;
}

#endif
