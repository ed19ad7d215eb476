/* Time lines: clocks that can be stopped and scaled, and timers that wait on them. */
#ifndef SCHEDULER_SEAMS_TIMELINES_H
#define SCHEDULER_SEAMS_TIMELINES_H

#include "scheduler/seams/ids.h"

struct timeline;

/* Makes a line that starts from 0 at a rate of 1, or returns NULL with no memory. */
struct timeline *timeline_new(floop *loop);

/* Cancels the line's timers, oldest first, and frees it. The caller must keep the release functions
 * that this runs from using the line. */
void timeline_free(floop *loop, struct timeline *line);

nanos timeline_now(const floop *loop, const struct timeline *line);

/* The line's time between the timestamps of the last two frames. */
nanos timeline_frame_elapsed(const floop *loop, struct timeline *line);

/* A rate of 0 stops the line. Its timers then neither fire nor keep the loop alive. */
void timeline_set_rate(floop *loop, struct timeline *line, double rate);

struct line_wait {
    nanos delay; /* in the line's time; for an interval, its period */
    bool is_clamped;
    /* It gets the timer's data just before timeline_free cancels the timer. It may be NULL. */
    floop_fn *dropped;
};

/* Puts a new timeout or interval on the line. Returns false with no memory, and sets no error. */
bool timeline_add(floop *loop, struct timeline *line, struct callback timer, struct line_wait wait);

#endif
