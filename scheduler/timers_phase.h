/* The timers phase: what falling due means for each kind of record in the wheel. */
#ifndef SCHEDULER_TIMERS_PHASE_H
#define SCHEDULER_TIMERS_PHASE_H

#include "scheduler/state.h"

/* Takes one step. Returns false, and closes the phase, when no timer is left for it. */
bool timers_phase_step(floop *loop);

#endif
