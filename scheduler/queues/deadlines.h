/* Records that wait for a time, and the timers phase that runs them. */
#ifndef SCHEDULER_QUEUES_DEADLINES_H
#define SCHEDULER_QUEUES_DEADLINES_H

#include "scheduler/records/callbacks.h"

/* Has a new record fall due `delay` from now. */
void deadlines_add(floop *loop, struct callback timer, nanos delay);

/* The same for a timeout or an interval, which obeys the clamp. */
void deadlines_add_clamped(floop *loop, struct callback timer, nanos delay);

/* Puts an interval that has just run back on its grid. `began` is when that run did. */
void deadlines_repeat(floop *loop, struct callback interval, nanos began);

/* Between these two, a timer that is armed does not join those that are due. */
void deadlines_open_phase(floop *loop);
void deadlines_close_phase(floop *loop);

#endif
