/* Running one frame: input, then the requested callbacks, then the present. */
#ifndef SCHEDULER_FRAMES_RENDERING_H
#define SCHEDULER_FRAMES_RENDERING_H

#include "scheduler/state.h"

/* Starts a frame, or goes on with one that floop_stop cut short. */
void rendering_run(floop *loop);

#endif
