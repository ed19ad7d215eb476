/* When the loop asks the poller for I/O, and how long it lets the poller sleep. */
#ifndef SCHEDULER_POLL_PHASE_H
#define SCHEDULER_POLL_PHASE_H

#include "scheduler/state.h"

/* Returns 0 or an error code. */
int poll_phase_open(floop *loop);

/* A run asks the poller at least once. */
static inline void poll_phase_begin_run(floop *loop, nanos now)
{
    loop->poll_phase.must_ask = true;
    loop->poll_phase.asked_at = now;
}

/* While I/O is left over from a poll, the kernel would report all of it again, at about 1 us for
 * each descriptor. Asking this seldom keeps that to a small part of the time. */
#define PATIENCE_PER_DEFERRED (MILLISECOND / 32)

/* True if a loop with runnable work may leave the poller unasked for this turn. */
static inline bool poll_phase_may_skip(const floop *loop)
{
    const struct poll_phase *polls = &loop->poll_phase;
    const nanos patience = queue_is_empty(&loop->queues, PLACE_PENDING)
                               ? SLICE_TIME / 2
                               : SLICE_TIME / 2 + polls->deferred * PATIENCE_PER_DEFERRED;
    return !polls->must_ask && !loop->clock.is_virtual &&
           loop->timing.now - polls->asked_at < patience &&
           loop->steps.count - polls->asked_at_step < SLICE_STEPS;
}

/* Takes in I/O and input. If the run may wait and nothing is runnable, it first sleeps until there
 * is, or jumps virtual time. It ends with a reading of the clock. */
void poll_phase_ask(floop *loop);

/* If the thread is shared with a browser, lets that show the frame which has just run. Returns true
 * if it did, so that the page's own handlers may have called the loop. */
bool poll_phase_give_way(floop *loop);

/* Leaves the I/O that the phase has no time for to the next pending phase. */
void poll_phase_defer_rest(floop *loop);

/* Sets the poller's alarm for a time of the loop's clock. In virtual time, turns the alarm off. */
void poll_phase_set_alarm(floop *loop, nanos deadline);

#endif
