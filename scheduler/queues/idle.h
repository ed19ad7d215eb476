/* Idle callbacks and their periods. */
#ifndef SCHEDULER_QUEUES_IDLE_H
#define SCHEDULER_QUEUES_IDLE_H

#include "scheduler/records/callbacks.h"

/* When the first request may run, if no task is runnable by then; NEVER if there is none. */
nanos idle_start_time(const floop *loop);

/* Runs the first request, whose start time has come. */
void idle_run_next(floop *loop);

/* Runs the request whose timer, of KIND_IDLE_TIMEOUT, has fallen due. */
void idle_run_overdue(floop *loop, struct callback timer);

/* A timer or a frame is now due at `time`, so an idle callback must return by then. */
static inline void idle_note_work(floop *loop, nanos time)
{
    if (LIKELY(time >= loop->idle.told_deadline))
        return;
    loop->idle.told_deadline = time;
    loop->idle.told.deadline = nanos_to_ms(time);
}

/* The same for a frame that has just been planned. */
void idle_note_frame(floop *loop, nanos now);

#endif
