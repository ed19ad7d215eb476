/* What the checked mode knows of a thread's loops. */
#ifndef SCHEDULER_CHECKS_CHECKS_H
#define SCHEDULER_CHECKS_CHECKS_H

#include "scheduler/base/checks.h"

/* These two do nothing unless the checks are on. */
void checks_add_loop(floop *loop);
void checks_remove_loop(floop *loop);

void checks_note_run(floop *loop);

/* Call this as floop_destroy begins. It warns if the program has forgotten to run the loop. */
void checks_look_at_end(floop *loop);

/* The callback that this thread is running, or words for where else it is. */
const char *checks_running_name(void);

/* A number that changes with each task and each frame of this thread's. */
uint64_t checks_moment(void);

/* Call this before an id may be made. It reports if their number keeps rising. */
void checks_watch_ids(floop *loop);

#endif
