#include "scheduler/queues/io.h"

enum {
    CACHE_LINE = 64,
    FETCHED_OF_OWNER = 8 * CACHE_LINE
};

INLINE_ACROSS_FILES struct poller *io_poller(const floop *loop)
{
    return loop->poll_phase.poller;
}

floop_id io_open(floop *loop, const struct io_source *source, const char *call)
{
    const struct callback made =
        callback_create_extended(loop, source->kind, source->name, source->run, source->data, call);
    if (!made.record)
        return 0;
    callback_set_owner(made, source->ended, source->self);
    return callback_id(loop, made);
}

void *io_find(const floop *loop, floop_id id, floop_fn *run)
{
    const struct record *record = callback_find(loop, id).record;
    return record && record->has_extras && record->fn.plain == run ? record->extras->self : NULL;
}

static ALWAYS_INLINE enum place place_of(enum io_phase phase)
{
    static const enum place places[] = {
        [IO_PENDING] = PLACE_PENDING, [IO_POLL] = PLACE_POLL, [IO_CLOSE] = PLACE_CLOSE};
    return places[phase];
}

INLINE_ACROSS_FILES void io_ready(floop *loop, floop_id id, enum io_phase phase)
{
    const struct callback source = callback_find(loop, id);
    if (source.record)
        io_queue(loop, source, place_of(phase));
}

void io_wind_up(floop *loop, floop_id id, enum io_phase phase)
{
    const struct callback source = callback_find(loop, id);
    if (!source.record)
        return;
    if (source.record->place != PLACE_NONE)
        queue_remove(&loop->queues, &loop->slab, source);
    queue_push(&loop->queues, place_of(phase), source);
    callback_set_weak(loop, source, false);
    if (phase == IO_CLOSE)
        callback_change_kind(loop, source.record, KIND_CLOSE);
}

void io_rename(floop *loop, floop_id id, const char *name)
{
    const struct callback source = callback_find(loop, id);
    if (source.record)
        source.record->extras->name = name_or_default(name);
}

void io_weaken_until_wanted(floop *loop, floop_id id)
{
    const struct callback source = callback_find(loop, id);
    callback_set_weak(loop, source, true);
    source.record->extras->is_weak_until_wanted = true;
}

void io_want(floop *loop, floop_id id)
{
    if (callback_find(loop, id).record->extras->is_weak_until_wanted)
        floop_keep_alive(loop, id, true);
}

/* Among thousands of sockets, each one's memory has left the cache by its next turn, and every
 * piece holds the address of the next. So the three sources that follow each fetch one more piece
 * while this one is in the kernel. */
static ALWAYS_INLINE void fetch_ahead(const floop *loop, const struct queue *queue)
{
    struct callback ahead = queue->head;
    for (size_t offset = 0; offset < FETCHED_OF_OWNER; offset += CACHE_LINE)
        __builtin_prefetch((const char *)ahead.record->extras->self + offset);
    if (ahead.slot == queue->tail.slot)
        return;
    ahead = slab_at(&loop->slab, link_get(&ahead.record->next));
    __builtin_prefetch(ahead.record->extras);
    __builtin_prefetch(&ahead.record->extras->origin);
    if (ahead.slot == queue->tail.slot)
        return;
    ahead = slab_at(&loop->slab, link_get(&ahead.record->next));
    __builtin_prefetch(ahead.record);
    __builtin_prefetch(&ahead.record->prev);
}

void io_run_next(floop *loop, enum place place)
{
    const struct callback source = queue_pop(&loop->queues, &loop->slab, place);
    if (!queue_is_empty(&loop->queues, place))
        fetch_ahead(loop, &loop->queues.at[place]);
    callback_begin(loop, source, NULL);
    source.record->fn.plain(loop, source.record->extras->self);
    stack_pop_base(loop);
    callback_return(loop, source);
}

unsigned io_defer_rest(floop *loop)
{
    unsigned count = 0;
    for (; !queue_is_empty(&loop->queues, PLACE_POLL); count++)
        queue_push(&loop->queues, PLACE_PENDING, queue_pop(&loop->queues, &loop->slab, PLACE_POLL));
    return count;
}
