#include "scheduler/records/callbacks.h"

#include "scheduler/core/timing.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/queues/moved_tasks.h"

/* An id is the loop's first id, plus the record's generation and slot. That leaves 40 bits in which
 * to keep the ids of different loops apart. */
enum {
    BITS_ABOVE_SLOT = 64 - SLOT_BITS,
    TAG_BITS = 8
};

/* The low byte of a loop's number is the top byte of its first id, which no generation reaches. The
 * rest of the number is written backwards below that. So from the 256th loop on, each starts
 * halfway between two earlier ones, and they are all as far apart as their number allows. */
void callbacks_init(floop *loop)
{
    static _Atomic uint64_t loops_made;
    const uint64_t number = atomic_fetch_add(&loops_made, 1) + 1;
    arena_init(&loop->callbacks.extras, sizeof(struct extras));
    loop->callbacks.first_id = number << (64 - TAG_BITS);
    for (unsigned bit = TAG_BITS; bit < BITS_ABOVE_SLOT; bit++)
        loop->callbacks.first_id |= (number >> bit & 1) << (63 - bit);
}

void callbacks_free(floop *loop)
{
    arena_free(&loop->callbacks.extras, NULL);
}

INLINE_ACROSS_FILES floop_id callback_id(const floop *loop, struct callback callback)
{
    return loop->callbacks.first_id +
           ((floop_id)callback.record->generation << SLOT_BITS | callback.slot);
}

static slot_number slot_of_id(floop_id id)
{
    return (slot_number)id % (1U << SLOT_BITS);
}

INLINE_ACROSS_FILES struct callback callback_at(const floop *loop, floop_id id)
{
    return slab_at(&loop->slab, slot_of_id(id));
}

INLINE_ACROSS_FILES struct callback callback_find(const floop *loop, floop_id id)
{
    const struct callback found = slab_find(&loop->slab, slot_of_id(id));
    if (found.record && found.record->live && callback_id(loop, found) == id)
        return found;
    return (struct callback){0};
}

void callback_check_id(const floop *loop, floop_id id, const char *call)
{
    if (id && (id - loop->callbacks.first_id) >> (64 - TAG_BITS))
        report_warning("%s: this loop has never made that id. It is another loop's, or has been "
                       "kept in less than a floop_id",
                       call);
}

struct callback callback_require(floop *loop, floop_id id, const char *call)
{
    if (guard_thread(loop, call))
        return (struct callback){0};
    struct callback found = callback_find(loop, id);
    if (found.record && callback_is_doomed(found))
        found = (struct callback){0};
    if (!found.record && checks_are_on())
        callback_check_id(loop, id, call);
    /* An id of 0 comes from a call that failed, and its error says more than this one would. */
    if (!found.record && (id || !floop_last_error()))
        floop_fail(FLOOP_ESTALE, "%s: the id has ended, or is not one of this loop's", call);
    return found;
}

static ALWAYS_INLINE bool is_below_limit(const floop *loop)
{
    return loop->callbacks.live < loop->limits.of[FLOOP_LIMIT_IDS];
}

static NEVER_INLINE void refuse_id(floop *loop, const char *call)
{
    if (!is_below_limit(loop))
        fail_limit(loop, FLOOP_LIMIT_IDS, call);
    else
        fail_no_memory(call);
}

struct extras *callback_extras(floop *loop, struct record *record)
{
    if (record->has_extras)
        return record->extras;
    struct extras *extras = arena_take(&loop->callbacks.extras);
    if (!extras)
        return NULL;
    *extras =
        (struct extras){.name = record->name, .release = record_near_release(record, record->kind)};
    record->extras = extras;
    record->has_extras = true;
    return extras;
}

INLINE_ACROSS_FILES bool callback_extend(floop *loop, struct callback callback)
{
    return callback_extras(loop, callback.record);
}

INLINE_ACROSS_FILES bool callback_set_release(floop *loop, struct callback callback,
                                              floop_release_fn *release)
{
    struct record *record = callback.record;
    /* Two functions of one program are nearly always this close, which spares a task its extras. */
    const intptr_t offset = (intptr_t)((uintptr_t)release - (uintptr_t)record->fn.plain);
    if (LIKELY(record->kind == KIND_TASK && !record->has_extras && offset != 0 &&
               offset == (int32_t)offset)) {
        record->release_offset = (int32_t)offset;
        return true;
    }
    if (!callback_extras(loop, record))
        return false;
    record->extras->release = release;
    return true;
}

/* With no memory the trace merely lacks an arrow. */
static NEVER_INLINE void note_origin(floop *loop, struct record *record)
{
    if (record->kind != KIND_IDLE_TIMEOUT && callback_extras(loop, record))
        record->extras->origin = tracing_origin(loop);
}

static ALWAYS_INLINE void begin_life(floop *loop, struct record *record, enum kind kind,
                                     const char *name, floop_fn *fn, void *data)
{
    loop->callbacks.live++;
    loop->callbacks.of_kind[kind]++;
    /* A compound literal would clear the record with wide stores, and reading a flag back from one
     * of those stalls the processor. The links are set as the record begins to wait. */
    record->fn.plain = fn;
    record->data = data;
    record->name = name_or_default(name);
    record->deadline = 0;
    record->sequence = 0;
    record->kind = kind;
    record->live = true;
    record->running = record->weak = record->has_extras = false;
    record->nesting = 0;
    record->place = PLACE_NONE;
}

INLINE_ACROSS_FILES struct callback callback_create(floop *loop, enum kind kind, const char *name,
                                                    floop_fn *fn, void *data, const char *call)
{
    struct callback made = {0};
    if (LIKELY(is_below_limit(loop)))
        made = slab_take(&loop->slab);
    if (UNLIKELY(!made.record)) {
        refuse_id(loop, call);
        return made;
    }
    begin_life(loop, made.record, kind, name, fn, data);
    if (UNLIKELY(loop->tracing.trace))
        note_origin(loop, made.record);
    /* A listener may well be called and cancelled before its maker returns. */
    if (kind != KIND_LISTENER)
        data_check_lasts(loop, data, call);
    return made;
}

INLINE_ACROSS_FILES bool callback_is_at_hand(const floop *loop)
{
    return LIKELY(guard_is_open(loop)) && LIKELY(is_below_limit(loop)) &&
           LIKELY(!loop->tracing.trace) && LIKELY(slab_has_room(&loop->slab));
}

INLINE_ACROSS_FILES struct callback
callback_create_at_hand(floop *loop, enum kind kind, const char *name, floop_fn *fn, void *data)
{
    const struct callback made = slab_take_at_hand(&loop->slab);
    begin_life(loop, made.record, kind, name, fn, data);
    return made;
}

struct callback callback_create_extended(floop *loop, enum kind kind, const char *name,
                                         floop_fn *fn, void *data, const char *call)
{
    const struct callback made = callback_create(loop, kind, name, fn, data, call);
    if (!made.record || callback_extras(loop, made.record))
        return made;
    callback_end(loop, made);
    fail_no_memory(call);
    return (struct callback){0};
}

INLINE_ACROSS_FILES enum kind callback_kind(struct callback callback)
{
    return callback.record->kind;
}

INLINE_ACROSS_FILES floop_fn *callback_function(struct callback callback)
{
    return callback.record->fn.plain;
}

INLINE_ACROSS_FILES void *callback_data(struct callback callback)
{
    return callback.record->data;
}

void callback_set_weak(floop *loop, struct callback callback, bool weak)
{
    loop->callbacks.weak += (size_t)weak - callback.record->weak;
    callback.record->weak = weak;
}

void callback_change_kind(floop *loop, struct record *record, enum kind kind)
{
    loop->callbacks.of_kind[record->kind]--;
    loop->callbacks.of_kind[kind]++;
    record->kind = kind;
}

INLINE_ACROSS_FILES void callback_set_owner(struct callback callback, floop_fn *ended, void *self)
{
    callback.record->extras->ended = ended;
    callback.record->extras->self = self;
}

INLINE_ACROSS_FILES void callback_add_finalizer(struct callback callback,
                                                struct finalizer *finalizer)
{
    finalizer->next = callback.record->extras->finalizers;
    finalizer->dooms = NULL;
    callback.record->extras->finalizers = finalizer;
}

INLINE_ACROSS_FILES bool callback_is_doomed(struct callback callback)
{
    if (!callback.record->has_extras)
        return false;
    for (const struct finalizer *at = callback.record->extras->finalizers; at; at = at->next) {
        if (at->dooms && *at->dooms)
            return true;
    }
    return false;
}

INLINE_ACROSS_FILES bool callback_can_be_doomed(struct callback callback)
{
    const enum kind kind = callback.record->kind;
    return kind == KIND_TIMEOUT || kind == KIND_INTERVAL || kind == KIND_TASK ||
           kind == KIND_LISTENER;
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

static void release_extras(floop *loop, struct extras *extras, void *data)
{
    floop_release_fn *release = extras->release;
    arena_give(&loop->callbacks.extras, extras);
    guard_release(loop, release, data);
}

void callback_free(floop *loop, struct callback callback)
{
    const struct record record = *callback.record;
    slab_give(&loop->slab, callback);
    if (record.has_extras)
        release_extras(loop, record.extras, record.data);
}

static void leave_queue(floop *loop, struct callback callback)
{
    const enum place place = callback.record->place;
    queue_remove(&loop->queues, &loop->slab, callback);
    if (place == PLACE_FRAME && queue_is_empty(&loop->queues, PLACE_FRAME))
        next_frame_drop(loop);
}

void callback_end(floop *loop, struct callback callback)
{
    struct record *record = callback.record;
    struct extras *extras = record->has_extras ? record->extras : NULL;
    void *data = record->data;
    floop_release_fn *near_release = extras ? NULL : record_near_release(record, record->kind);
    const bool running = record->running;
    callback_mark_ended(loop, record, record->kind);
    loop->callbacks.weak -= record->weak;
    if (extras && extras->moved_to)
        moved_tasks_withdraw(loop, callback);

    if (record->place >= PLACE_DUE) {
        wheel_cancel(&loop->wheel, &loop->slab, callback);
        /* While one timer is due, the tripwire watches for no other. If this was the due one, the
         * wire must be set for the next. */
        if (timer_is_due(loop))
            loop_interrupt(loop);
    } else {
        if (record->place < QUEUE_COUNT)
            leave_queue(loop, callback);
        if (!running)
            slab_give(&loop->slab, callback);
    }
    if (!extras) {
        guard_release(loop, near_release, data);
        return;
    }
    run_finalizers(loop, extras);
    if (!running)
        release_extras(loop, extras, data);
}

static bool runs_once(enum kind kind)
{
    return kind == KIND_TIMEOUT || kind == KIND_TASK || kind == KIND_IMMEDIATE ||
           kind == KIND_FRAME || kind == KIND_IDLE;
}

NEVER_INLINE bool callback_cancel(floop *loop, struct callback callback)
{
    struct record *record = callback.record;
    if (record->running && runs_once(record->kind) && !record_is_restarted(record)) {
        if (record->kind == KIND_TIMEOUT)
            record->deadline = CANCELLED_WHILE_RUNNING;
        return false;
    }
    callback_end(loop, callback);
    return true;
}

void callbacks_end_all(floop *loop)
{
    for (struct callback at = slab_next_live(&loop->slab, 0); at.record;
         at = slab_next_live(&loop->slab, at.slot))
        callback_end(loop, at);
}

struct invocation {
    struct stack_entry entry;
    struct callback callback;
    bool was_running;
};

static inline void end_invocation(floop *loop, void *state)
{
    const struct invocation *invocation = state;
    stack_pop_nested(loop, &invocation->entry);
    if (!invocation->was_running)
        callback_return(loop, invocation->callback);
}

void callback_invoke(floop *loop, struct callback callback, floop_fn *fn, void *argument)
{
    if (UNLIKELY(callback_is_doomed(callback)))
        return;
    struct invocation spare;
    struct invocation *invocation = cleanup_reserve(loop, end_invocation, &spare);
    *invocation = (struct invocation){callback_entry(callback), callback, callback.record->running};
    callback.record->running = true;
    stack_push_nested(loop, &invocation->entry);
    fn(loop, argument);
    cleanup_finish(loop, end_invocation, invocation);
}
