/* Runs: each is a stretch of turns, on the loop's behalf or a host's. */
#ifndef SCHEDULER_DRIVE_H
#define SCHEDULER_DRIVE_H

#include "scheduler/state.h"

/* Brackets a run that may last `length`, or NEVER. guard_outermost has passed. */
void drive_begin(floop *loop, enum run_mode mode, nanos length);
void drive_end(floop *loop);

/* Runs turns until the run must end, or has nothing more to wait for. */
void drive_turns(floop *loop);

/* Ends the run once the current task's microtasks, or the current frame, have run. */
void run_end_soon(floop *loop);

#endif
