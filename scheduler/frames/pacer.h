/* The frame pacer: decides when each frame starts, and what its timestamp is.
 *
 * It is pure: times in, times out. For each frame the loop calls pacer_plan, pacer_begin_frame and
 * pacer_end_frame, in that order. A plan whose requests are all cancelled is simply dropped. */
#ifndef SCHEDULER_FRAMES_PACER_H
#define SCHEDULER_FRAMES_PACER_H

#include <frameloop/extend.h>
#include <frameloop/frames.h>

#include "scheduler/frames/vsync.h"

enum pacer_mode {
    PACER_ON_TIMER,
    PACER_SEARCHING, /* As on the timer, but some frames start early to test the display. */
    PACER_ON_VSYNC,
};

enum {
    PACER_COSTS = 32
};

/* The grid cuts time into slots of one period. A frame belongs to the slot in which it starts, and
 * is meant for the vsync that ends that slot. */
struct pacer {
    enum pacer_mode mode;
    floop_vsync expected;
    double nominal_period;
    struct grid grid;

    /* The last frame. */
    int64_t slot;
    int64_t next_slot; /* the first free slot, which is past slot + 1 after a late present */
    nanos ended;
    bool resting; /* The next frame starts at once, and misses nothing. */
    bool aligned; /* Timestamps have moved from the timer's grid to the display's. */
    bool shown;
    bool blocked; /* Its present had to wait. */
    bool eager;   /* It started early, in order to test the display. */

    nanos costs[PACER_COSTS]; /* what recent frames took to draw and present, less any wait */
    uint64_t frames;
    nanos cost; /* the cost that the next frame is unlikely to exceed */

    struct vsync_search search;
    unsigned search_unblocked;
    unsigned search_frames;
    uint64_t search_from; /* No search starts until there have been this many frames. */
    unsigned search_pause;

    struct vsync vsync;
    bool may_be_faster; /* The period that was found may be a multiple of the display's. */
};

struct frame_plan {
    nanos requested;
    nanos start;  /* The frame is due from this time on, which may lie in the past. */
    nanos latest; /* A task that ends by this time does not cost the frame its vsync. */
    bool rested;  /* No frame has ended in the last two periods, so `start` is `requested`. */
    bool eager;   /* The frame starts early, in order to test the display. */
};

/* What one frame took. */
struct frame_times {
    nanos started;
    nanos drawn;       /* when its callbacks had finished */
    nanos presented;   /* when its present had returned, or `drawn` if nothing was shown */
    nanos present_cpu; /* the processor time that the thread spent in the present */
    bool shown;        /* It is false with no display, or if the present was skipped. */
};

void pacer_init(struct pacer *pacer, double hz);

/* Forgets the vsync that was found, as the display has changed, claims another rate, or is gone. */
void pacer_set_display(struct pacer *pacer, double hz, bool attached);

/* Says what is known of the display's vsync, which sets how hard to look for it. */
void pacer_expect(struct pacer *pacer, floop_vsync expected);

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
