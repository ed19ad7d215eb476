/* The life of an id: its record is made, placed, run and ended. */
#ifndef SCHEDULER_RECORDS_CALLBACKS_H
#define SCHEDULER_RECORDS_CALLBACKS_H

#include "scheduler/core/guard.h"
#include "scheduler/core/stack.h"

/* An id is the loop's tag, the record's generation and its slot. */
enum {
    TAG_SHIFT = SLOT_BITS + 32
};

static inline floop_id callback_id(const floop *loop, struct callback callback)
{
    return loop->callbacks.tag | (floop_id)callback.record->generation << SLOT_BITS | callback.slot;
}

static inline slot slot_of_id(floop_id id)
{
    return (slot)id % (1U << SLOT_BITS);
}

/* The record of an id that is known to be live. */
static inline struct callback callback_at(const floop *loop, floop_id id)
{
    return slab_at(&loop->slab, slot_of_id(id));
}

/* The live record of `id`, or none. */
static inline struct callback callback_find(const floop *loop, floop_id id)
{
    const struct callback found = slab_find(&loop->slab, slot_of_id(id));
    if (found.record && found.record->live && callback_id(loop, found) == id)
        return found;
    return (struct callback){0};
}

/* The same after guard_thread, failing with FLOOP_ESTALE. */
struct callback callback_require(floop *loop, floop_id id, const char *call);

void callback_refuse(floop *loop, const char *call);
void callback_note_origin(floop *loop, struct record *record);

/* Makes a live record that is in no place yet, or fails naming `call`. */
static ALWAYS_INLINE struct callback callback_create(floop *loop, floop_kind kind, const char *name,
                                                     union callback_fn fn, void *data,
                                                     const char *call)
{
    struct callback made = {0};
    if (LIKELY(loop->callbacks.live < loop->limits[FLOOP_LIMIT_IDS]))
        made = slab_take(&loop->slab);
    if (UNLIKELY(!made.record)) {
        callback_refuse(loop, call);
        return made;
    }
    *made.record = (struct record){.fn = fn,
                                   .data = data,
                                   .name = name_or_default(name),
                                   .generation = made.record->generation,
                                   .place = PLACE_NONE,
                                   .kind = kind,
                                   .live = true};
    loop->callbacks.live++;
    loop->callbacks.of_kind[kind]++;
    if (UNLIKELY(loop->trace))
        callback_note_origin(loop, made.record);
    return made;
}

/* The same, with its extras. */
struct callback callback_create_extended(floop *loop, floop_kind kind, const char *name,
                                         union callback_fn fn, void *data, const char *call);

/* Makes the extras if there are none yet. NULL with no memory. */
struct extras *callback_extras(floop *loop, struct record *record);

/* The record must have its extras. */
static inline void callback_add_finalizer(struct record *record, struct finalizer *finalizer)
{
    finalizer->next = record->extras->finalizers;
    record->extras->finalizers = finalizer;
}

void callback_set_weak(floop *loop, struct record *record, bool weak);

/* Ends the id now. Its data is released once its callback is not running. */
void callback_end(floop *loop, struct callback callback);

/* Ends the id unless it is making its only run, and returns whether it did. */
bool callback_cancel(floop *loop, struct callback callback);

void callbacks_end_all(floop *loop);

/* Running a record: begin, call its function, and then finish or return. */
static ALWAYS_INLINE struct stack_entry callback_entry(struct callback callback)
{
    const struct record *record = callback.record;
    return (struct stack_entry){.name = record_name(record),
                                .kind = record->kind,
                                .slot = callback.slot,
                                .origin = record->has_extras ? record->extras->origin : 0};
}

static ALWAYS_INLINE void callback_begin(floop *loop, struct callback callback,
                                         const struct context *context, struct stack_entry *entry)
{
    *entry = callback_entry(callback);
    entry->context = context;
    callback.record->running = true;
    stack_push(loop, entry);
}

static ALWAYS_INLINE void callback_mark_ended(floop *loop, struct record *record, floop_kind kind)
{
    record->live = false;
    loop->callbacks.live--;
    loop->callbacks.of_kind[kind]--;
}

/* After a callback's only run. */
static ALWAYS_INLINE void callback_finish(floop *loop, struct callback callback,
                                          const struct stack_entry *entry)
{
    struct record *record = callback.record;
    stack_pop(loop, entry);
    record->running = false;
    if (UNLIKELY(record->has_extras || record->weak)) {
        callback_end(loop, callback);
        return;
    }
    callback_mark_ended(loop, record, entry->kind);
    slab_give(&loop->slab, callback);
}

void callback_free(floop *loop, struct callback callback);

/* After one of many runs, once its entry is popped. Returns whether the id is still live. */
static inline bool callback_return(floop *loop, struct callback callback)
{
    callback.record->running = false;
    if (LIKELY(callback.record->live))
        return true;
    callback_free(loop, callback);
    return false;
}

static ALWAYS_INLINE void callback_run_once(floop *loop, struct callback callback,
                                            const struct context *context)
{
    struct stack_entry entry;
    callback_begin(loop, callback, context, &entry);
    callback.record->fn.plain(loop, callback.record->data);
    callback_finish(loop, callback, &entry);
}

/* Calls `fn` now in the record's name, also inside another callback or inside itself. */
void callback_invoke(floop *loop, struct callback callback, floop_fn *fn, void *argument);

#endif
