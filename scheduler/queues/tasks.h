/* Posted tasks: two queues for each priority, with continuations above other tasks. */
#ifndef SCHEDULER_QUEUES_TASKS_H
#define SCHEDULER_QUEUES_TASKS_H

#include "scheduler/records/callbacks.h"

#define TASK_PLACES (PLACE_BIT(PLACE_PENDING) - PLACE_BIT(PLACE_TASKS))

enum task_rank {
    CONTINUATION,
    NEW_TASK
};

static inline enum place task_place(floop_priority priority, enum task_rank rank)
{
    return PLACE_TASKS + 2 * (priority - FLOOP_PRIORITY_USER_BLOCKING) + rank;
}

static inline int check_priority(floop_priority priority, const char *call)
{
    if (LIKELY((unsigned)priority <= FLOOP_PRIORITY_BACKGROUND))
        return 0;
    floop_fail(FLOOP_EINVAL, "%s: %d is not a floop_priority", call, (int)priority);
    return FLOOP_EINVAL;
}

/* The contexts of tasks with no signal, by priority. */
extern const struct context plain_contexts[FLOOP_PRIORITY_BACKGROUND + 1];

static ALWAYS_INLINE void tasks_post(floop *loop, struct callback task, floop_priority priority,
                                     enum task_rank rank)
{
    queue_push(&loop->queues, task_place(priority, rank), task);
}

/* Runs the most urgent task; there must be one. A task's extras may hold its context. */
static ALWAYS_INLINE void tasks_run_next(floop *loop)
{
    const enum place place = (enum place)__builtin_ctz(loop->queues.occupied);
    const struct callback task = queue_pop(&loop->queues, &loop->slab, place);
    const struct context *context = &plain_contexts[FLOOP_PRIORITY_USER_BLOCKING + place / 2];
    if (UNLIKELY(task.record->has_extras) && task.record->extras->context)
        context = task.record->extras->context;
    callback_run_once(loop, task, context);
}

/* Changes a context's priority, and moves the tasks that have it. They keep their age. */
void tasks_change_priority(floop *loop, struct context *context, floop_priority priority);

#endif
