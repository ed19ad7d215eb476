/* References that were too many to release in one step. A chore releases them, in later steps.
 * base/counted.h and base/loans.h declare the calls that hand them over. */
#ifndef SCHEDULER_QUEUES_LEFTOVERS_H
#define SCHEDULER_QUEUES_LEFTOVERS_H

#include "scheduler/seams/chores.h"

void leftovers_init(floop *loop);

/* Between these two, what the thread cannot release at once is left to this loop. A release need
 * not know its loop, since a result has none. */
void leftovers_begin_taking(floop *loop);
void leftovers_stop_taking(void);

/* That loop, or NULL. Its host is woken, since the caller is about to give it work. */
floop *leftovers_taker(void);

#endif
