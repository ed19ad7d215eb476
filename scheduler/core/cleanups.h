/* What our C frames hold while they call the program's code. seams/cleanups.h has the idea. */
#ifndef SCHEDULER_CORE_CLEANUPS_H
#define SCHEDULER_CORE_CLEANUPS_H

#include "scheduler/state.h"

/* Runs and drops every cleanup. */
void cleanups_run_all(floop *loop);

/* The same for those that the callback on the stack has left behind. Older ones may be live, as
 * microtasks can run in a floop_leave under any of our frames. */
void cleanups_run_callbacks_own(floop *loop);

#endif
