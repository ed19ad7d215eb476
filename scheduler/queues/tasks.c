#include "scheduler/queues/tasks.h"

const struct context plain_contexts[] = {
    [FLOOP_PRIORITY_DEFAULT] = {NULL, FLOOP_PRIORITY_USER_VISIBLE},
    [FLOOP_PRIORITY_USER_BLOCKING] = {NULL, FLOOP_PRIORITY_USER_BLOCKING},
    [FLOOP_PRIORITY_USER_VISIBLE] = {NULL, FLOOP_PRIORITY_USER_VISIBLE},
    [FLOOP_PRIORITY_BACKGROUND] = {NULL, FLOOP_PRIORITY_BACKGROUND},
};

INLINE_ACROSS_FILES void tasks_set_context(struct callback task, const struct context *context)
{
    task.record->extras->context = context;
}

INLINE_ACROSS_FILES void tasks_post(floop *loop, struct callback task, floop_priority priority,
                                    enum task_rank rank)
{
    queue_push(&loop->queues, task_place(priority, rank), task);
}

void tasks_follow_context(floop *loop, struct callback task)
{
    const struct extras *extras = task.record->extras;
    const enum place from = extras->moved_to ? extras->moved_to - 1 : task.record->place;
    if (from >= PLACE_PENDING || !extras->context)
        return;
    const enum place to = task_place(extras->context->priority, (from - PLACE_TASKS) % 2);
    if (to == from)
        return;
    if (extras->moved_to)
        moved_tasks_withdraw(loop, task);
    else
        queue_remove(&loop->queues, &loop->slab, task);
    moved_tasks_add(loop, to, task);
}

static void release_context(floop *loop, void *entry)
{
    struct graveyard graveyard = {.loop = loop};
    context_drop(((const struct stack_entry *)entry)->context, &graveyard);
    graveyard_empty(&graveyard);
}

void tasks_call_now(floop *loop, const char *name, const struct context *context, floop_fn *fn,
                    void *data)
{
    struct stack_entry entry = {
        .name = name, .kind = KIND_TASK, .origin = tracing_origin(loop), .context = context};
    void *hold = cleanup_push(loop, release_context, &entry);
    counted_retain(context->owner);
    stack_call(loop, entry, fn, data);
    cleanup_finish(loop, release_context, hold);
}

floop_id floop_set_immediate_named(floop *loop, const char *name, floop_fn *fn, void *data)
{
    static const char call[] = "floop_set_immediate";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback made = callback_create(loop, KIND_IMMEDIATE, name, fn, data, call);
    if (!made.record)
        return 0;
    queue_push(&loop->queues, PLACE_CHECK, made);
    return callback_id(loop, made);
}

floop_id(floop_set_immediate)(floop *loop, floop_fn *fn, void *data)
{
    return floop_set_immediate_named(loop, NULL, fn, data);
}
