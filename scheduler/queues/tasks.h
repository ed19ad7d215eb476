/* Posted tasks and immediates. Each priority has two queues, with continuations above new tasks. */
#ifndef SCHEDULER_QUEUES_TASKS_H
#define SCHEDULER_QUEUES_TASKS_H

#include "scheduler/core/steps.h"
#include "scheduler/queues/moved_tasks.h"
#include "scheduler/records/callbacks.h"

#define TASK_PLACES (PLACE_BIT(PLACE_PENDING) - PLACE_BIT(PLACE_TASKS))

static inline enum place task_place(floop_priority priority, enum task_rank rank)
{
    return PLACE_TASKS + 2 * (priority - FLOOP_PRIORITY_USER_BLOCKING) + rank;
}

/* A task's extras may hold its context. */
static ALWAYS_INLINE void tasks_run_first_in(floop *loop, enum place place)
{
    struct callback task = queue_pop(&loop->queues, &loop->slab, place);
    const struct context *context = &plain_contexts[FLOOP_PRIORITY_USER_BLOCKING + place / 2];
    if (UNLIKELY(task.record->has_extras)) {
        if (task.record->extras->moved_to)
            task = moved_tasks_choose(loop, task);
        if (callback_is_doomed(task)) {
            steps_note_silent(loop);
            return;
        }
        if (task.record->has_extras && task.record->extras->context)
            context = task.record->extras->context;
    }
    callback_run_once(loop, task, KIND_TASK, context);
}

/* Runs the most urgent task; there must be one. */
static ALWAYS_INLINE void tasks_run_next(floop *loop)
{
    /* The usual queue gets code of its own, in which its address and context are constants. */
    const enum place usual = task_place(FLOOP_PRIORITY_USER_VISIBLE, NEW_TASK);
    const unsigned occupied = loop->queues.occupied;
    if (LIKELY(occupied % PLACE_BIT(usual + 1) == PLACE_BIT(usual)))
        tasks_run_first_in(loop, usual);
    else
        tasks_run_first_in(loop, (enum place)__builtin_ctz(occupied));
}

#endif
