#include "scheduler/records/callbacks.h"

#include "scheduler/core/limits.h"
#include "scheduler/core/timing.h"
#include "scheduler/inspect/tracing.h"

struct callback callback_require(floop *loop, floop_id id, const char *call)
{
    if (guard_thread(loop, call))
        return (struct callback){0};
    const struct callback found = callback_find(loop, id);
    /* The call that gave 0 has already said why. */
    if (!found.record && (id || !floop_last_error()))
        floop_fail(FLOOP_ESTALE, "%s: the id has ended, or is not one of this loop's", call);
    return found;
}

void callback_refuse(floop *loop, const char *call)
{
    if (loop->callbacks.live >= loop->limits[FLOOP_LIMIT_IDS])
        fail_limit(loop, FLOOP_LIMIT_IDS, call);
    else
        fail_no_memory(call);
}

struct extras *callback_extras(floop *loop, struct record *record)
{
    if (record->has_extras)
        return record->extras;
    struct extras *extras = free_list_take(&loop->callbacks.free_extras, sizeof *extras);
    if (!extras)
        return NULL;
    *extras = (struct extras){.name = record->name};
    record->extras = extras;
    record->has_extras = true;
    return extras;
}

/* With no memory the trace merely lacks an arrow. */
void callback_note_origin(floop *loop, struct record *record)
{
    if (record->kind != KIND_IDLE_TIMEOUT && callback_extras(loop, record))
        record->extras->origin = tracing_origin(loop);
}

struct callback callback_create_extended(floop *loop, floop_kind kind, const char *name,
                                         union callback_fn fn, void *data, const char *call)
{
    const struct callback made = callback_create(loop, kind, name, fn, data, call);
    if (!made.record || callback_extras(loop, made.record))
        return made;
    callback_end(loop, made);
    fail_no_memory(call);
    return (struct callback){0};
}

void callback_set_weak(floop *loop, struct record *record, bool weak)
{
    loop->callbacks.weak += (size_t)weak - record->weak;
    record->weak = weak;
}

static void run_finalizers(floop *loop, struct extras *extras)
{
    while (extras->finalizers) {
        struct finalizer *finalizer = extras->finalizers;
        extras->finalizers = finalizer->next;
        finalizer->run(loop, finalizer);
    }
    guard_hook(loop, extras->ended, extras->self);
}

static void free_extras(floop *loop, struct extras *extras, void *data)
{
    floop_release_fn *release = extras->release;
    free_list_give(&loop->callbacks.free_extras, extras);
    guard_release(loop, release, data);
}

void callback_free(floop *loop, struct callback callback)
{
    const struct record record = *callback.record;
    slab_give(&loop->slab, callback);
    if (record.has_extras)
        free_extras(loop, record.extras, record.data);
}

static void leave_queue(floop *loop, struct callback callback)
{
    const enum place place = callback.record->place;
    queue_remove(&loop->queues, &loop->slab, callback);
    if (place == PLACE_FRAME && queue_is_empty(&loop->queues, PLACE_FRAME)) {
        loop->frames.start_at = NEVER;
        loop_interrupt(loop);
    }
}

void callback_end(floop *loop, struct callback callback)
{
    struct record *record = callback.record;
    struct extras *extras = record->has_extras ? record->extras : NULL;
    void *data = record->data;
    const bool running = record->running;
    callback_mark_ended(loop, record, record->kind);
    loop->callbacks.weak -= record->weak;

    if (record->place >= PLACE_DUE) {
        wheel_cancel(&loop->wheel, &loop->slab, callback);
        /* While a timer is due, the tripwire watches for no other. */
        if (timer_is_due(loop))
            loop_interrupt(loop);
    } else {
        if (record->place < QUEUE_COUNT)
            leave_queue(loop, callback);
        if (!running)
            slab_give(&loop->slab, callback);
    }
    if (!extras)
        return;
    run_finalizers(loop, extras);
    if (!running)
        free_extras(loop, extras, data);
}

static bool runs_once(floop_kind kind)
{
    return kind <= FLOOP_KIND_IDLE && kind != FLOOP_KIND_INTERVAL;
}

bool callback_cancel(floop *loop, struct callback callback)
{
    if (callback.record->running && runs_once(callback.record->kind))
        return false;
    callback_end(loop, callback);
    return true;
}

void callbacks_end_all(floop *loop)
{
    for (struct callback at = slab_next_live(&loop->slab, 0); at.record;
         at = slab_next_live(&loop->slab, at.slot))
        callback_end(loop, at);
}

void callback_invoke(floop *loop, struct callback callback, floop_fn *fn, void *argument)
{
    const bool was_running = callback.record->running;
    struct stack_entry entry = callback_entry(callback);
    callback.record->running = true;
    stack_push_nested(loop, &entry);
    fn(loop, argument);
    stack_pop_nested(loop, &entry);
    if (!was_running)
        callback_return(loop, callback);
}
