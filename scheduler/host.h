/* Keeps the descriptor that a host watches true to the loop's work. */
#ifndef SCHEDULER_HOST_H
#define SCHEDULER_HOST_H

#include "scheduler/state.h"

/* Sets the descriptor for the host's next wait, and returns how long that may be, or NEVER. */
nanos host_prepare_wait(floop *loop);

#endif
