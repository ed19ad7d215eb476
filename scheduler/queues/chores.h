/* The chores that wait for their next step. seams/chores.h has the call that adds one. */
#ifndef SCHEDULER_QUEUES_CHORES_H
#define SCHEDULER_QUEUES_CHORES_H

#include "scheduler/seams/chores.h"
#include "scheduler/state.h"

void chores_init(floop *loop);

static inline bool chore_is_waiting(const floop *loop)
{
    return !list_is_empty(&loop->chores.waiting);
}

/* Takes one step of the chore that has waited longest. There must be one. */
void chores_run_next(floop *loop);

/* For floop_destroy: does all that is left. */
void chores_finish(floop *loop);

#endif
