/* Next-ticks, microtasks and the checkpoint that runs them. seams/jobs.h has the calls that queue
 * them. */
#ifndef SCHEDULER_QUEUES_MICROTASKS_H
#define SCHEDULER_QUEUES_MICROTASKS_H

#include "scheduler/core/timing.h"

void microtasks_init(floop *loop);
void microtasks_free(floop *loop);

/* Runs jobs until there are none, or the run is stopped. */
void microtasks_run(floop *loop);

/* Reads the clock, and runs what a report hook has queued. */
void checkpoint_read_clock(floop *loop);

/* This follows each callback that leaves the stack empty. It returns true if it has read the clock,
 * which it does whenever a frame, a timer or the end of the run may have fallen due. */
static ALWAYS_INLINE bool checkpoint(floop *loop)
{
    if (loop->microtasks.waiting)
        microtasks_run(loop);
    if (LIKELY(timing_is_fresh(loop)))
        return false;
    checkpoint_read_clock(loop);
    return true;
}

void microtasks_discard(floop *loop);

/* Discards the job that an exception or longjmp has left, if there is one. */
void microtasks_discard_running(floop *loop);

#endif
