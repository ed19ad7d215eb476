/* Frames that the system gives, as a browser does. It takes the place of a host's frame clock. */
#ifndef SCHEDULER_FRAMES_SYSTEM_FRAMES_H
#define SCHEDULER_FRAMES_SYSTEM_FRAMES_H

#include "scheduler/state.h"

/* The `wanted` of a loop that has no host's clock. It is NULL if the loop starts its own frames. */
floop_fn *system_frames_clock(const floop *loop);

#endif
