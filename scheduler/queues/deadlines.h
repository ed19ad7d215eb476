/* Records that wait for a time, and the clamp. seams/ids.h has the calls that add one. */
#ifndef SCHEDULER_QUEUES_DEADLINES_H
#define SCHEDULER_QUEUES_DEADLINES_H

#include "scheduler/records/callbacks.h"

/* Sets the clamp, or fails naming `call` if it is not a floop_clamp. */
int deadlines_init(floop *loop, floop_clamp clamp, const char *call);

/* A timer's callback runs between these two, so that the timers which it sets count as nested. */
static inline void deadlines_enter_timer(floop *loop, const struct record *timer)
{
    loop->deadlines.nesting = timer->nesting;
}

static inline void deadlines_leave_timer(floop *loop)
{
    loop->deadlines.nesting = 0;
}

/* The next place in the order of creation, which breaks ties between timers. */
static inline uint32_t deadlines_take_number(floop *loop)
{
    return loop->deadlines.next_sequence++;
}

/* Gives a new timer its nesting, and returns its delay after the clamp. */
nanos deadlines_clamp(const floop *loop, struct record *timer, nanos delay);

/* Has a timer fall due at `deadline`, even in the timers phase that is under way. */
void deadlines_put_in_wheel(floop *loop, struct callback timer, nanos deadline);

/* The same, but a timer that is due in that phase waits for the next turn. */
void deadlines_arm(floop *loop, struct callback timer, nanos deadline);

/* One run of an interval, on the loop's clock or on a time line. */
struct beat {
    nanos due, began, ended;
};

/* Nests the interval one deeper, and returns its next deadline on the same clock. */
nanos deadlines_next_beat(const floop *loop, struct record *interval, struct beat last);

/* Puts an interval that has just run back on its grid. `began` is when that run did. */
void deadlines_repeat(floop *loop, struct callback interval, nanos began);

/* The timers phase lies between these two. A timer that is set meanwhile waits for the next turn,
 * even if it is due at once. */
void deadlines_open_phase(floop *loop);
void deadlines_close_phase(floop *loop);

#endif
