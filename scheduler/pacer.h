/* The frame pacer: decides when each frame starts, and what its timestamp is.
 *
 * It is pure: times in, times out. For each frame the loop calls pacer_plan, pacer_begin_frame and
 * pacer_end_frame, in that order. A plan whose requests are all cancelled is simply dropped. */
#ifndef SCHEDULER_PACER_H
#define SCHEDULER_PACER_H

#include <frameloop/frames.h>

#include "scheduler/nanos.h"

struct pacer {
    double period;  /* in nanoseconds, with its fraction, so that the grid does not drift */
    nanos origin;   /* slot 0 of the grid */
    int64_t served; /* the last frame's slot */
    nanos ended;    /* when the last frame ended */
    bool resting;
};

struct frame_plan {
    nanos requested;
    nanos start;  /* the frame is due from this time on; it may lie in the past */
    nanos latest; /* a frame that starts by this time still makes its vsync */
    bool rested;  /* no frame has ended in the last two periods, so `start` is `requested` */
};

/* What one frame took. */
struct frame_times {
    nanos started;
    nanos drawn;       /* its callbacks had finished */
    nanos presented;   /* its present had returned; equals `drawn` if nothing was shown */
    nanos present_cpu; /* thread CPU time spent in the present */
    bool shown;        /* false with no display, or if the present was skipped */
};

void pacer_init(struct pacer *pacer, double hz);

/* Learns anew: the display has changed, claims another rate, or is gone. */
void pacer_set_display(struct pacer *pacer, double hz, bool attached);

/* Makes the next frame a rested one, as when a hidden window is shown again. */
void pacer_rest(struct pacer *pacer);

nanos pacer_period(const struct pacer *pacer);

/* Plans the next frame, first requested at `requested`. A request made inside a frame is planned
 * after pacer_end_frame, with the time at which that frame started. */
struct frame_plan pacer_plan(const struct pacer *pacer, nanos requested);

/* Turns `frame` from the previous frame's info (all zero at first) into this one's. */
void pacer_begin_frame(struct pacer *pacer, const struct frame_plan *plan, nanos now,
                       floop_frame *frame);

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times);

#endif
