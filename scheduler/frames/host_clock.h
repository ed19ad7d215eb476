/* Frames that start when a host says so, as with GTK's frame clock. */
#ifndef SCHEDULER_FRAMES_HOST_CLOCK_H
#define SCHEDULER_FRAMES_HOST_CLOCK_H

#include "scheduler/state.h"

/* With NULL for `wanted`, the loop starts its own frames again. */
void host_clock_set(floop *loop, floop_fn *wanted, void *data);

/* Asks the host for a frame, if one is wanted and the host has not been asked yet. */
void host_clock_ask(floop *loop);

/* The host has ticked, so it has to be asked again for any later frame. */
static inline void host_clock_note_answer(floop *loop)
{
    loop->host_clock.asked = false;
}

/* Takes note of a tick. Returns true if the cap on the frame rate leaves it without a frame. */
bool host_clock_skips(floop *loop, double time_ms, double period_ms);

/* The frame that runs between these two has the host's time and period. */
void host_clock_begin_frame(floop *loop, double time_ms, double period_ms);
static inline void host_clock_end_frame(floop *loop)
{
    loop->host_clock.ticked = false;
}

/* Returns the info of that frame, which follows the one described by `last`. */
floop_frame host_clock_describe(const floop *loop, const floop_frame *last);

/* When the host will tick next, if it keeps to the grid of its last frame. */
nanos host_clock_next_tick(const floop *loop, nanos now);

#endif
