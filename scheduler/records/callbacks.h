/* The life of an id: its record is made, run and ended. seams/ids.h has most of the calls. */
#ifndef SCHEDULER_RECORDS_CALLBACKS_H
#define SCHEDULER_RECORDS_CALLBACKS_H

#include "scheduler/core/guard.h"
#include "scheduler/core/stack.h"

void callbacks_init(floop *loop);
void callbacks_free(floop *loop);

/* Makes the record's extras if it has none yet. Returns NULL with no memory. */
struct extras *callback_extras(floop *loop, struct record *record);

void callback_change_kind(floop *loop, struct record *record, enum kind kind);

/* Has this many more ids, or fewer, not keep the loop alive though their records are not weak. */
static inline void callbacks_count_as_weak(floop *loop, ptrdiff_t change)
{
    loop->callbacks.weak += (size_t)change;
}

void callbacks_end_all(floop *loop);

/* To run a record, call callback_begin, then its function, and then callback_finish or
 * callback_return. */

static ALWAYS_INLINE struct stack_entry callback_entry(struct callback callback)
{
    const struct record *record = callback.record;
    return (struct stack_entry){.name = record_name(record),
                                .kind = record->kind,
                                .slot = callback.slot,
                                .origin = record->has_extras ? record->extras->origin : 0};
}

/* `kind` is the record's own, from a caller that knows it without looking. */
static ALWAYS_INLINE void callback_begin_as(floop *loop, struct callback callback, enum kind kind,
                                            const struct context *context)
{
    struct stack_entry entry = callback_entry(callback);
    entry.kind = kind;
    entry.context = context;
    callback.record->running = true;
    stack_push_base(loop, entry);
}

static ALWAYS_INLINE void callback_begin(floop *loop, struct callback callback,
                                         const struct context *context)
{
    callback_begin_as(loop, callback, callback.record->kind, context);
}

static ALWAYS_INLINE void callback_mark_ended(floop *loop, struct record *record, enum kind kind)
{
    record->live = false;
    loop->callbacks.live--;
    loop->callbacks.of_kind[kind]--;
}

/* Ends the id after a callback's only run, once its entry is popped. */
static ALWAYS_INLINE void callback_retire(floop *loop, struct callback callback, enum kind kind)
{
    struct record *record = callback.record;
    if (UNLIKELY(record->has_extras || record->weak)) {
        record->running = false;
        callback_end(loop, callback);
        return;
    }
    floop_release_fn *release = record_near_release(record, kind);
    callback_mark_ended(loop, record, kind);
    slab_give(&loop->slab, callback);
    if (release)
        guard_release_in_run(loop, release, record->data);
}

/* Pops the entry and ends the id, after a callback's only run. */
static ALWAYS_INLINE void callback_finish(floop *loop, struct callback callback, enum kind kind)
{
    stack_pop_base(loop);
    callback_retire(loop, callback, kind);
}

void callback_free(floop *loop, struct callback callback);

/* Ends one of many runs, once its entry is popped. Returns true if the id is still live. */
static inline bool callback_return(floop *loop, struct callback callback)
{
    callback.record->running = false;
    if (LIKELY(callback.record->live))
        return true;
    callback_free(loop, callback);
    return false;
}

static ALWAYS_INLINE void callback_run_once(floop *loop, struct callback callback, enum kind kind,
                                            const struct context *context)
{
    callback_begin_as(loop, callback, kind, context);
    callback.record->fn.plain(loop, callback.record->data);
    callback_finish(loop, callback, kind);
}

#endif
