/* The seam for I/O: ids whose callback runs each time that their owner says it is ready.
 *
 * A libuv callback only records what happened and calls io_ready. The owner unrefs its libuv
 * handles, so that the id alone decides whether the loop stays alive. */
#ifndef SCHEDULER_QUEUES_IO_H
#define SCHEDULER_QUEUES_IO_H

#include "scheduler/records/callbacks.h"

struct io_source {
    floop_kind kind; /* FLOOP_KIND_IO, FLOOP_KIND_WATCH or FLOOP_KIND_CLOSE */
    const char *name;
    floop_fn *run;   /* a task, called with `self` */
    floop_fn *ended; /* optional; called with `self` as the id ends, perhaps inside `run` */
    void *self;
    void *data; /* the program's, for floop_on_release */
};

/* The id lasts until floop_cancel or floop_destroy. The loop has admitted `call`. */
floop_id io_open(floop *loop, const struct io_source *source, const char *call);

/* io_ready for an owner that keeps its live id's record. */
static inline void io_queue(floop *loop, struct callback source, enum place place)
{
    if (source.record->place == PLACE_NONE)
        queue_push(&loop->queues, place, source);
}

/* Queues one run in PLACE_POLL, PLACE_PENDING or PLACE_CLOSE. Harmless if one is queued already or
 * the id has ended. What the poll phase has no time for runs in the next pending phase. */
static inline void io_ready(floop *loop, floop_id id, enum place place)
{
    const struct callback found = callback_find(loop, id);
    if (found.record)
        io_queue(loop, found, place);
}

/* Sets the name under which the next run is shown. */
static inline void io_rename(floop *loop, floop_id id, const char *name)
{
    const struct callback found = callback_find(loop, id);
    if (found.record)
        found.record->extras->name = name_or_default(name);
}

/* The `self` of a live id that runs `run`, or NULL: how a public call checks an id's type. */
void *io_find(const floop *loop, floop_id id, floop_fn *run);

/* Virtual time does not jump between these two. They nest. */
static inline void io_hold_clock(floop *loop)
{
    loop->clock.holds++;
}

static inline void io_unhold_clock(floop *loop)
{
    loop->clock.holds--;
}

/* Runs the first source in `place`, which must not be empty. */
void io_run_next(floop *loop, enum place place);

/* Moves what is left in PLACE_POLL to PLACE_PENDING. */
void io_defer_rest(floop *loop);

#endif
