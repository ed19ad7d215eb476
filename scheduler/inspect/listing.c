/* Listing what is running, and what keeps the loop alive. */
#include "scheduler/inspect/names.h"
#include "scheduler/platform/poller.h"
#include "scheduler/queues/timelines.h"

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
    return guard_thread(loop, __func__) ? FLOOP_PHASE_NONE : shown_phase(loop_phase(loop));
}

size_t floop_call_stack(const floop *loop, floop_entry *entries, size_t capacity)
{
    if (guard_thread(loop, __func__))
        return 0;
    struct listing listing = {entries, capacity, 0};
    for (const struct stack_entry *at = loop->stack.top; at; at = at->below) {
        const floop_id id = at->slot ? callback_id(loop, slab_at(&loop->slab, at->slot)) : 0;
        add_entry(&listing, (floop_entry){at->name, shown_kind(at->kind), id});
    }
    return listing.count;
}

static void add_foreign(const char *name, void *listing)
{
    add_entry(listing, (floop_entry){name, FLOOP_KIND_FOREIGN, 0});
}

static void add_jobs(struct listing *listing, const struct job_queue *queue)
{
    for (const struct job *job = queue->head; job; job = job->next)
        add_entry(listing, (floop_entry){job->name, shown_kind(job->type->kind), 0});
}

static bool keeps_loop_alive(const struct record *record)
{
    return !record->weak && !(is_on_timeline(record) && timelines_is_stopped(record));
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
        if (keeps_loop_alive(at.record) && !callback_is_doomed(at))
            add_entry(&listing, (floop_entry){record_name(at.record), shown_kind(at.record->kind),
                                              callback_id(loop, at)});
    }
    poller_list_alive(loop->poll_phase.poller, add_foreign, &listing);
    return listing.count;
}
