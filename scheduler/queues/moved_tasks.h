/* Tasks that a change of priority has moved into the middle of another queue.
 *
 * Finding such a task's position would take a search. So the oldest of them waits at the head of
 * the queue, where it lets older tasks go first, and the rest wait in a heap. Tasks that never move
 * pay nothing for this. */
#ifndef SCHEDULER_QUEUES_MOVED_TASKS_H
#define SCHEDULER_QUEUES_MOVED_TASKS_H

#include "scheduler/state.h"

/* Has an extended task that is in no queue wait in this one, according to its age. */
void moved_tasks_add(floop *loop, enum place place, struct callback task);

/* These two are for a task whose `moved_to` is set. This one leaves it in no queue. */
void moved_tasks_withdraw(floop *loop, struct callback task);

/* The task has just been popped from its queue. Returns it, or an older one to run in its place. */
struct callback moved_tasks_choose(floop *loop, struct callback task);

#endif
