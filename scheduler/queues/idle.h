/* Idle callbacks and their periods. */
#ifndef SCHEDULER_QUEUES_IDLE_H
#define SCHEDULER_QUEUES_IDLE_H

#include "scheduler/records/callbacks.h"

/* When the first request may run, if no task is runnable by then; NEVER if there is none. */
nanos idle_start_time(const floop *loop);

/* Runs the first request, whose start time has come. */
void idle_run_next(floop *loop);

/* Runs the request whose timer, of KIND_IDLE_TIMEOUT, has fallen due. */
void idle_run_overdue(floop *loop, struct callback timer);

#endif
