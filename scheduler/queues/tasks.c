#include "scheduler/queues/tasks.h"

const struct context plain_contexts[] = {
    [FLOOP_PRIORITY_DEFAULT] = {NULL, FLOOP_PRIORITY_USER_VISIBLE},
    [FLOOP_PRIORITY_USER_BLOCKING] = {NULL, FLOOP_PRIORITY_USER_BLOCKING},
    [FLOOP_PRIORITY_USER_VISIBLE] = {NULL, FLOOP_PRIORITY_USER_VISIBLE},
    [FLOOP_PRIORITY_BACKGROUND] = {NULL, FLOOP_PRIORITY_BACKGROUND},
};

/* Both queues are in order of age, so one pass merges them. */
static void move_tasks(floop *loop, const struct context *context, enum place from, enum place to)
{
    struct queues *queues = &loop->queues;
    const struct slab *slab = &loop->slab;
    struct queues old = *queues;
    queues->occupied &= ~(PLACE_BIT(from) | PLACE_BIT(to));
    while (!queue_is_empty(&old, from)) {
        const struct callback task = queue_pop(&old, slab, from);
        const bool moves = task.record->has_extras && task.record->extras->context == context;
        while (moves && queue_has_older(&old, to, task.record->age))
            queue_link(queues, to, queue_pop(&old, slab, to));
        queue_link(queues, moves ? to : from, task);
    }
    while (!queue_is_empty(&old, to))
        queue_link(queues, to, queue_pop(&old, slab, to));
}

void tasks_change_priority(floop *loop, struct context *context, floop_priority priority)
{
    const floop_priority old = context->priority;
    if (old == priority)
        return;
    context->priority = priority;
    move_tasks(loop, context, task_place(old, CONTINUATION), task_place(priority, CONTINUATION));
    move_tasks(loop, context, task_place(old, NEW_TASK), task_place(priority, NEW_TASK));
}

floop_id floop_set_immediate_named(floop *loop, const char *name, floop_fn *fn, void *data)
{
    static const char call[] = "floop_set_immediate";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback made =
        callback_create(loop, FLOOP_KIND_IMMEDIATE, name, (union callback_fn){fn}, data, call);
    if (!made.record)
        return 0;
    queue_push(&loop->queues, PLACE_CHECK, made);
    return callback_id(loop, made);
}

floop_id(floop_set_immediate)(floop *loop, floop_fn *fn, void *data)
{
    return floop_set_immediate_named(loop, NULL, fn, data);
}
