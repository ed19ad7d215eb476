/* The queues of I/O that is ready. seams/io.h has the calls that fill them. */
#ifndef SCHEDULER_QUEUES_IO_H
#define SCHEDULER_QUEUES_IO_H

#include "scheduler/records/callbacks.h"
#include "scheduler/seams/io.h"

/* io_ready for an owner that keeps the record of its live id. */
static inline void io_queue(floop *loop, struct callback source, enum place place)
{
    if (source.record->place == PLACE_NONE)
        queue_push(&loop->queues, place, source);
}

/* Runs the first source in `place`, which must not be empty. */
void io_run_next(floop *loop, enum place place);

/* Moves what is left in PLACE_POLL to PLACE_PENDING, and returns how many that was. */
unsigned io_defer_rest(floop *loop);

#endif
