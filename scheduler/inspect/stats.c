/* Reading the call stack, the statistics and what keeps the loop alive. */
#include "scheduler/queues/microtasks.h"
#include "scheduler/records/callbacks.h"

/* Counts every entry, and copies those that fit. */
struct listing {
    floop_entry *entries;
    size_t capacity;
    size_t count;
};

static void add_entry(struct listing *listing, floop_entry entry)
{
    if (listing->entries && listing->count < listing->capacity)
        listing->entries[listing->count] = entry;
    listing->count++;
}

floop_phase floop_current_phase(const floop *loop)
{
    return guard_thread(loop, __func__) ? FLOOP_PHASE_NONE : loop_phase(loop);
}

size_t floop_call_stack(const floop *loop, floop_entry *entries, size_t capacity)
{
    if (guard_thread(loop, __func__))
        return 0;
    struct listing listing = {entries, capacity, 0};
    for (const struct stack_entry *at = loop->stack.top; at; at = at->below) {
        const floop_id id = at->slot ? callback_id(loop, slab_at(&loop->slab, at->slot)) : 0;
        add_entry(&listing, (floop_entry){at->name, at->kind, id});
    }
    return listing.count;
}

static void add_handle(uv_handle_t *handle, void *listing)
{
    const floop *loop = CONTAINER_OF(handle->loop, floop, poller.uv);
    if (uv_is_active(handle) && uv_has_ref(handle) &&
        handle != (const uv_handle_t *)&loop->poller.alarm_watch)
        add_entry(listing, (floop_entry){uv_handle_type_name(handle->type), FLOOP_KIND_FOREIGN, 0});
}

static void add_jobs(struct listing *listing, const struct job_queue *queue)
{
    for (const struct job *job = queue->head; job; job = job->next)
        add_entry(listing, (floop_entry){job->name, job->type->kind, 0});
}

size_t floop_list_alive(floop *loop, floop_entry *entries, size_t capacity)
{
    if (guard_thread(loop, __func__) || loop->guard.closing)
        return 0;
    struct listing listing = {entries, capacity, 0};
    add_jobs(&listing, &loop->microtasks.ticks);
    add_jobs(&listing, &loop->microtasks.microtasks);
    for (struct callback at = slab_next_live(&loop->slab, 0); at.record;
         at = slab_next_live(&loop->slab, at.slot)) {
        if (!at.record->weak)
            add_entry(&listing, (floop_entry){record_name(at.record), at.record->kind,
                                              callback_id(loop, at)});
    }
    uv_walk(&loop->poller.uv, add_handle, &listing);
    return listing.count;
}

/* A callback that is making its only run no longer waits. */
static size_t waiting(const floop *loop, floop_kind kind)
{
    size_t count = loop->callbacks.of_kind[kind];
    for (const struct stack_entry *at = loop->stack.top; at; at = at->below)
        count -= at->kind == kind;
    return count;
}

int floop_get_stats(const floop *loop, floop_stats *stats)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (!stats)
        return fail_null(__func__, "stats pointer");
    const size_t *of_kind = loop->callbacks.of_kind;
    *stats = loop->stats;
    stats->tasks = loop->steps - loop->silent_steps;
    stats->queued_timers = waiting(loop, FLOOP_KIND_TIMEOUT) + of_kind[FLOOP_KIND_INTERVAL];
    stats->queued_tasks = waiting(loop, FLOOP_KIND_TASK);
    stats->queued_immediates = waiting(loop, FLOOP_KIND_IMMEDIATE);
    stats->queued_frames = waiting(loop, FLOOP_KIND_FRAME);
    stats->queued_idle = waiting(loop, FLOOP_KIND_IDLE);
    stats->queued_microtasks = loop->microtasks.waiting;
    stats->operations = of_kind[FLOOP_KIND_IO];
    stats->watches = of_kind[FLOOP_KIND_WATCH];
    return 0;
}
