#include "scheduler/queues/io.h"

floop_id io_open(floop *loop, const struct io_source *source, const char *call)
{
    const struct callback made = callback_create_extended(
        loop, source->kind, source->name, (union callback_fn){source->run}, source->data, call);
    if (!made.record)
        return 0;
    made.record->extras->ended = source->ended;
    made.record->extras->self = source->self;
    return callback_id(loop, made);
}

void *io_find(const floop *loop, floop_id id, floop_fn *run)
{
    const struct record *record = callback_find(loop, id).record;
    return record && record->has_extras && record->fn.plain == run ? record->extras->self : NULL;
}

void io_run_next(floop *loop, enum place place)
{
    const struct callback source = queue_pop(&loop->queues, &loop->slab, place);
    struct stack_entry entry;
    callback_begin(loop, source, NULL, &entry);
    source.record->fn.plain(loop, source.record->extras->self);
    stack_pop(loop, &entry);
    callback_return(loop, source);
}

void io_defer_rest(floop *loop)
{
    unsigned count = 0;
    for (; !queue_is_empty(&loop->queues, PLACE_POLL); count++)
        queue_push(&loop->queues, PLACE_PENDING, queue_pop(&loop->queues, &loop->slab, PLACE_POLL));
    if (count > loop->poller.deferred)
        loop->poller.deferred = count;
}
