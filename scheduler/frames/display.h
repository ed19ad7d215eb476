/* The display that paces frames, and the rate to assume until its vsync is found. */
#ifndef SCHEDULER_FRAMES_DISPLAY_H
#define SCHEDULER_FRAMES_DISPLAY_H

#include "scheduler/state.h"

/* `hz` is the program's option. Fails, naming `call`, unless it is 0 or a rate. */
int display_init(floop *loop, double hz, const char *call);

#endif
