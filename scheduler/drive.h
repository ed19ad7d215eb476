/* Driving the loop through a run, which is a stretch of turns, for the program or for a host. */
#ifndef SCHEDULER_DRIVE_H
#define SCHEDULER_DRIVE_H

#include "scheduler/state.h"

/* A run lies between these two. It may last `length`, or NEVER. guard_outermost has passed,
 * and `frame` is the caller's. */
void drive_begin(floop *loop, enum run_mode mode, nanos length, struct c_frame frame);
void drive_end(floop *loop);

/* Runs turns until the run must end, or has nothing more to wait for. */
void drive_turns(floop *loop);

#endif
