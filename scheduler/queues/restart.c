#include "scheduler/queues/restart.h"

#include "scheduler/core/timing.h"
#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/timelines.h"

/* What a timer on the loop's clock is to wait for. The wheel may still be ordering the record by
 * its own deadline and sequence, so these are kept apart. It lasts as long as the id. */
struct noted_restart {
    nanos deadline;
    uint32_t sequence;
    bool was_set_in_phase;
};

static void free_note(floop *loop, void *note)
{
    (void)loop;
    free(note);
}

/* Returns NULL with no memory. */
static struct noted_restart *note_of(floop *loop, struct callback timer)
{
    const struct extras *extras = callback_extras(loop, timer.record);
    if (!extras)
        return NULL;
    if (extras->ended == free_note)
        return extras->self;
    struct noted_restart *note = malloc(sizeof *note);
    if (note)
        callback_set_owner(timer, free_note, note);
    return note;
}

static bool restart_later(floop *loop, struct callback timer, nanos delay)
{
    struct noted_restart *note = note_of(loop, timer);
    if (!note)
        return false;
    const nanos deadline = loop_time(loop) + deadlines_clamp(loop, timer.record, delay);
    *note = (struct noted_restart){.deadline = nanos_min(deadline, END_OF_TIME),
                                   .sequence = deadlines_take_number(loop),
                                   .was_set_in_phase = loop->deadlines.phase_time >= 0};
    timer.record->extras->is_restarted = true;
    return true;
}

static void restart_now(floop *loop, struct callback timer, nanos delay)
{
    if (timer.record->place == PLACE_NEXT_TURN) {
        queue_remove(&loop->queues, &loop->slab, timer);
    } else {
        wheel_withdraw(&loop->wheel, &loop->slab, timer);
        loop_interrupt(loop);
    }
    deadlines_add_clamped(loop, timer, delay);
}

int restart_timer(floop *loop, struct callback timer, nanos delay, const char *call)
{
    struct record *record = timer.record;
    if (record->kind != KIND_TIMEOUT && record->kind != KIND_INTERVAL)
        return floop_fail(FLOOP_EINVAL, "%s: the id is not a timeout or an interval", call);
    if (record->running && record->deadline == CANCELLED_WHILE_RUNNING)
        return floop_fail(FLOOP_ESTALE, "%s: the timeout has been cancelled", call);
    if (is_on_timeline(record)) {
        if (!timelines_restart(loop, timer, delay))
            return floop_fail(FLOOP_ESTALE, "%s: the time line is being released", call);
    } else if (record->running || record->place == PLACE_DUE) {
        if (!restart_later(loop, timer, delay))
            return fail_no_memory(call);
    } else {
        restart_now(loop, timer, delay);
    }
    if (record->kind == KIND_INTERVAL)
        record->extras->period = delay;
    return 0;
}

void restart_complete(floop *loop, struct callback timer)
{
    timer.record->extras->is_restarted = false;
    if (is_on_timeline(timer.record)) {
        timelines_complete_restart(loop, timer);
        return;
    }
    const struct noted_restart *note = timer.record->extras->self;
    timer.record->sequence = note->sequence;
    if (note->was_set_in_phase)
        deadlines_arm(loop, timer, note->deadline);
    else
        deadlines_put_in_wheel(loop, timer, note->deadline);
}
