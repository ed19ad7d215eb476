/* What our C frames hold while they call the program's code. seams/cleanups.h has the idea. */
#ifndef SCHEDULER_CORE_CLEANUPS_H
#define SCHEDULER_CORE_CLEANUPS_H

#include "scheduler/state.h"

/* Runs and drops every cleanup. */
void cleanups_run_all(floop *loop);

#endif
