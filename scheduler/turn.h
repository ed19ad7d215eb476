/* The turn, and the priority rule. */
#ifndef SCHEDULER_TURN_H
#define SCHEDULER_TURN_H

#include "scheduler/state.h"

/* Runs microtasks, and a frame if one is due. Returns false if the run must end. */
bool turn_serve_priorities(floop *loop);

/* Runs the rest of the current turn. Returns false if the run must end first; the next call goes on
 * from there. */
bool turn_run(floop *loop);

/* Gives up the rest of the current turn, so that the next call of turn_run begins a new one. */
void turn_abandon(floop *loop);

/* True if the run must end before the next task or frame. */
bool run_must_end(const floop *loop);

#endif
