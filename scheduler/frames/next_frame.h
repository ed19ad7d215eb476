/* Frame requests, and when the frame that they ask for is due. */
#ifndef SCHEDULER_FRAMES_NEXT_FRAME_H
#define SCHEDULER_FRAMES_NEXT_FRAME_H

#include "scheduler/records/callbacks.h"

#define LEAST_HZ 0.1
#define MOST_HZ 10000.0

void frames_init(floop *loop, double hz);

/* The loop has admitted `call`. */
struct callback frames_request(floop *loop, const char *name, floop_frame_fn *fn, void *data,
                               const char *call);

/* Plans the next frame, as requested at that time, or asks the host for it. */
void frames_plan(floop *loop, nanos requested);

/* Asks the host's clock for a frame, if one is wanted and it has not been asked. */
void frames_ask_host(floop *loop);

bool frame_is_wanted(const floop *loop);
bool frame_is_due(const floop *loop);

/* After a slow frame. */
static inline void frames_let_tasks_go_first(struct frames *frames, nanos from)
{
    frames->tasks_until = from + pacer_period(&frames->pacer) / 4;
}

/* Time between runs does not count as the tasks' share after a slow frame. */
void frames_begin_run(floop *loop, nanos now);

#endif
