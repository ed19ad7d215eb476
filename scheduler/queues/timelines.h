/* The timers of time lines. seams/timelines.h has the calls that make a line and add to it.
 *
 * A line keeps its timers in a heap, by deadlines in its own time, which no change of rate affects.
 * Only the first of them is also in the loop's wheel, so a change moves just that one. */
#ifndef SCHEDULER_QUEUES_TIMELINES_H
#define SCHEDULER_QUEUES_TIMELINES_H

#include "scheduler/records/callbacks.h"
#include "scheduler/seams/timelines.h"

/* The `ended` of a timer on a line, which also marks it as one. */
void timelines_forget(floop *loop, void *self);

static inline bool is_on_timeline(const struct record *record)
{
    return record->has_extras && record->extras->ended == timelines_forget;
}

/* Each of the rest takes a record that is on a line. */

/* The wheel has given this timer up. Returns true if it must run now. It waits on if it has been
 * restarted since, or its line stopped or slowed. */
bool timelines_take_due(floop *loop, const struct record *record);

/* Puts an interval that has just run back on its grid. `began` is when that run did, on the loop's
 * clock. */
void timelines_repeat(floop *loop, struct callback interval, nanos began);

/* Has the timer fall due `delay` from now instead. Returns false if its line is being freed. One
 * that is running, or that the wheel is about to give, is only marked as restarted. It needs the
 * second call once the timers phase has it back. */
bool timelines_restart(floop *loop, struct callback callback, nanos delay);
void timelines_complete_restart(floop *loop, struct callback callback);

/* Has a timer that was in PLACE_NEXT_TURN wait on its line. */
void timelines_unpark(floop *loop, const struct record *record);

/* Takes note that the record's `weak` has been set or cleared. */
void timelines_note_weak(floop *loop, const struct record *record);

bool timelines_is_stopped(const struct record *record);

#endif
