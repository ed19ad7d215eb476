/* The state that each kind of I/O keeps for a loop. seams/io.h has the way to get it. */
#ifndef SCHEDULER_CORE_LOCALS_H
#define SCHEDULER_CORE_LOCALS_H

#include "scheduler/state.h"

void locals_init(floop *loop);

/* The first and the last step of floop_destroy. */
void locals_stop(floop *loop);
void locals_finish(floop *loop);

#endif
