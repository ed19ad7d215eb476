/* Restarting a timer. seams/ids.h has the call that does it.
 *
 * A timer that is running, or that the wheel is about to give, cannot be moved. Its new deadline is
 * noted, and it begins to wait for that once the timers phase has it back. */
#ifndef SCHEDULER_QUEUES_RESTART_H
#define SCHEDULER_QUEUES_RESTART_H

#include "scheduler/records/callbacks.h"

/* Has a live timer for which record_is_restarted is true wait for its new deadline. */
void restart_complete(floop *loop, struct callback timer);

#endif
