/* Running one frame: input, then the requested callbacks, then the present. */
#ifndef SCHEDULER_FRAME_H
#define SCHEDULER_FRAME_H

#include "scheduler/state.h"

/* Starts a frame, or goes on with one that floop_stop cut short. */
void frame_run(floop *loop);

#endif
