/* Asking the kernel, through libuv, and sleeping in it. */
#ifndef SCHEDULER_POLL_PHASE_H
#define SCHEDULER_POLL_PHASE_H

#include "scheduler/state.h"

/* Returns 0 or a negative code. */
int poller_open(floop *loop);

/* Closes the handles that are still open, the program's too, and waits for requests. */
void poller_close(floop *loop);

/* While I/O is left over from a poll, the kernel would report all of it again, at about 1 us for
 * each descriptor. Asking this seldom keeps that to a small part of the time. */
#define PATIENCE_PER_DEFERRED (MILLISECOND / 32)

/* Whether a loop with runnable work may leave the kernel unasked for this turn. */
static inline bool poller_may_skip(const floop *loop)
{
    const struct poller *poller = &loop->poller;
    const nanos patience = queue_is_empty(&loop->queues, PLACE_PENDING)
                               ? SLICE_TIME / 2
                               : SLICE_TIME / 2 + poller->deferred * PATIENCE_PER_DEFERRED;
    return !poller->must_ask && !loop->clock.is_virtual &&
           loop->timing.now - poller->asked_at < patience &&
           loop->steps - poller->asked_at_step < SLICE_STEPS;
}

/* Takes in I/O and input. If the run may wait and nothing is runnable, it first sleeps until there
 * is, or jumps virtual time. It ends with a reading of the clock. */
void poller_poll(floop *loop);

/* Returns 0 if the process can open a few more descriptors, or else why not. */
int poller_check_free_descriptors(void);

/* Sets the alarm, which makes libuv's descriptor readable. A virtual deadline turns it off. */
void poller_set_alarm(floop *loop, nanos deadline);

#endif
