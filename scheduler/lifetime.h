/* Setting up and tearing down the scheduler's part of a loop. */
#ifndef SCHEDULER_LIFETIME_H
#define SCHEDULER_LIFETIME_H

#include "scheduler/state.h"

/* `loop` is all zero. On failure there is nothing to undo. */
int loop_init(floop *loop, const floop_options *options, const char *call);

/* Teardown has four steps, between which the layer above takes its own. */

/* Refuses new work, and waits until no other thread touches the program's memory. */
void loop_stop_work(floop *loop);

/* Ends every id and loan. */
void loop_end_work(floop *loop);

/* Discards microtasks, and closes libuv. */
void loop_close(floop *loop);

void loop_free(floop *loop);

#endif
