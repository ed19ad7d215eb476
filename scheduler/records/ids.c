/* The calls that take an id of any kind, and the ids of add-ons. */
#include "scheduler/core/timing.h"
#include "scheduler/queues/timelines.h"
#include "scheduler/records/callbacks.h"

/* True if ending the id takes no more than giving its slot back. */
static bool is_plain_unsorted_timeout(const floop *loop, const struct record *record)
{
    return record->kind == KIND_TIMEOUT && !record->has_extras && !record->weak &&
           wheel_can_drop(&loop->wheel, record) && !timer_is_due(loop);
}

bool floop_cancel(floop *loop, floop_id id)
{
    if (guard_thread(loop, __func__))
        return false;
    const struct callback found = callback_find(loop, id);
    if (!found.record) {
        if (checks_are_on())
            callback_check_id(loop, id, __func__);
        return false;
    }
    if (!is_plain_unsorted_timeout(loop, found.record)) {
        const bool had_ended = callback_is_doomed(found);
        return callback_cancel(loop, found) && !had_ended;
    }
    /* This path is short, so that the next cancel's cache miss can overlap this one's. */
    callback_mark_ended(loop, found.record, KIND_TIMEOUT);
    wheel_drop(&loop->wheel, &loop->slab, found);
    return true;
}

int floop_keep_alive(floop *loop, floop_id id, bool keep)
{
    const struct callback found = callback_require(loop, id, __func__);
    if (!found.record)
        return floop_last_error();
    callback_set_weak(loop, found, !keep);
    if (found.record->has_extras)
        found.record->extras->is_weak_until_wanted = false;
    if (is_on_timeline(found.record))
        timelines_note_weak(loop, found.record);
    return 0;
}

int floop_on_release(floop *loop, floop_id id, floop_release_fn *release)
{
    const struct callback found = callback_require(loop, id, __func__);
    if (!found.record)
        return floop_last_error();
    if (!release)
        return fail_null(__func__, "release function");
    const struct record *record = found.record;
    if (record->has_extras ? record->extras->release : record_near_release(record, record->kind))
        return floop_fail(FLOOP_EINVAL, "%s: the id already has a release function", __func__);
    return callback_set_release(loop, found, release) ? 0 : fail_no_memory(__func__);
}

floop_id floop_register(floop *loop, const floop_registration *registration)
{
    if (guard_admit(loop, __func__))
        return 0;
    if (!registration) {
        fail_null(__func__, "registration");
        return 0;
    }
    if (floop_check_reserved(registration->reserved, sizeof registration->reserved, __func__))
        return 0;
    const struct callback made = callback_create_extended(loop, KIND_LISTENER, registration->name,
                                                          NULL, registration->data, __func__);
    if (!made.record)
        return 0;
    callback_set_owner(made, registration->ended, registration->self);
    return callback_id(loop, made);
}

NEVER_INLINE int floop_invoke(floop *loop, floop_id id, floop_fn *fn, void *argument)
{
    const int error = guard_schedule(loop, fn, __func__);
    if (error)
        return error;
    cleanups_make_room(loop);
    const struct callback found = callback_require(loop, id, __func__);
    if (!found.record)
        return floop_last_error();
    if (found.record->kind != KIND_LISTENER)
        return floop_fail(FLOOP_EINVAL, "%s: the id is not from floop_register", __func__);
    callback_invoke(loop, found, fn, argument);
    return 0;
}
