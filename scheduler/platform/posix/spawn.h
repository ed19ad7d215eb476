/* Finding a program and starting it. */
#ifndef SCHEDULER_PLATFORM_POSIX_SPAWN_H
#define SCHEDULER_PLATFORM_POSIX_SPAWN_H

#include "scheduler/platform/child.h"

/* Fills all of `started` but its `child`. Returns 0 or an error code, and then nothing has run. */
int spawn(struct poller *poller, const struct child_plan *plan, struct child_start *started);

/* True if a process of that group has yet to end. It is slow, so not for the loop's thread. */
bool group_is_running(int group);

#endif
