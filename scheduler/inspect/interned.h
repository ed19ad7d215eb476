/* The loop's copies of names that the program cannot keep alive itself. */
#ifndef SCHEDULER_INSPECT_INTERNED_H
#define SCHEDULER_INSPECT_INTERNED_H

#include "scheduler/state.h"

void interned_free(floop *loop);

#endif
