/* The frame pacer: learns the display's vsync and the frames' cost, and gives frames their times.
 *
 * It is pure: times in, times out. For each frame the loop calls plan_frame, pacer_begin_frame and
 * pacer_end_frame, in that order. A plan whose requests are all cancelled is simply dropped. */
#ifndef SCHEDULER_PACER_PACER_H
#define SCHEDULER_PACER_PACER_H

#include <frameloop/frames.h>

#include "scheduler/pacer/backoff.h"
#include "scheduler/pacer/costs.h"
#include "scheduler/pacer/vsync_events.h"
#include "scheduler/pacer/vsync_search.h"

/* No display or cap is faster, and uncapped frames come no faster either. */
#define MOST_HZ 10000.0

enum pacer_mode {
    PACER_ON_TIMER,
    PACER_SEARCHING, /* As on the timer, but some frames start early to test the display. */
    PACER_ON_VSYNC,  /* Blocked presents tell the vsync. */
    PACER_ON_EVENTS, /* The display tells it. */
};

struct frame_plan {
    nanos requested;
    nanos earliest;   /* If posted tasks have no time left, the frame may start from here on. */
    nanos start;      /* The frame is due from this time on, which may lie in the past. */
    nanos safe;       /* A task that ends by this time does not cost a slow frame its vsync. */
    nanos latest;     /* A task that would end after this time waits for the frame. */
    nanos last_start; /* A later start may cost the frame its vsync. It is NEVER with no vsync. */
    nanos ready_by;   /* It is NEVER, or how long the frame waits for the display to be ready. */
    bool rested;      /* No frame has ended in the last two intervals, so `start` is `requested`. */
    bool eager;       /* The frame starts early, in order to test the display. */
};

/* The grid cuts time into slots: of the display's period if its vsync is known, and otherwise of
 * the time between frames. A frame belongs to the slot in which it starts, and is meant for the
 * vsync that ends that slot. */
struct pacer {
    enum pacer_mode mode;
    struct display_claims claims;
    struct grid grid;

    /* The program's choices. */
    double most_hz; /* as given to floop_set_frame_rate */
    floop_frame_preference preference;

    /* The last frame. */
    uint64_t number;
    int64_t slot;
    int64_t next_slot; /* the first free slot, which is past slot + 1 after a late present */
    nanos overdue;     /* how long after its plan it started */
    nanos ended;
    nanos returned;        /* when its wait for the vsync was over, if it had one */
    bool waits_in_drawing; /* That wait was in its first drawing call, not in its present. */
    bool running;
    bool resting; /* The next frame starts at once, and misses nothing. */
    bool aligned; /* Timestamps have moved from the timer's grid to the display's. */
    bool shown;
    bool blocked; /* Its present had to wait. */
    bool rested;  /* It started at once, at no chosen point of its slot. */
    bool eager;   /* It started early, in order to test the display. */
    bool unready; /* It started before the display was ready for it. */

    struct costs costs; /* what frames took to draw and present, less any wait */

    struct vsync_search search;
    struct backoff next_search;
    struct vsync vsync;
    bool may_be_faster; /* The period that was found may be a multiple of the display's. */

    struct vsync_events events;
    uint64_t wary_until; /* After a miss, frames up to this number may be as slow as that one. */
    nanos wary_cost;
    bool may_have_queued; /* Frames may be waiting in the driver. */
    bool drains;          /* The next frame is a slot late on purpose, to empty that queue. */
    bool distrusts_events;
    struct backoff next_trust;
    bool holds_event; /* One came during a frame, and waits for its end. */
    struct vsync_event held_event;
};

/* What one frame took. */
struct frame_times {
    nanos started;
    nanos drawn;        /* when its callbacks had finished */
    nanos presented;    /* when its present had returned, or `drawn` if nothing was shown */
    nanos drawing_wait; /* how long its callbacks slept, if pacer_looks_into_drawing */
    nanos present_cpu;  /* the processor time that the thread spent in the present */
    bool shown;         /* It is false with no display, or if the present was skipped. */
};

void pacer_init(struct pacer *pacer, double hz);

/* Forgets the vsync that was found, as the display has changed, claims another rate, or is gone. */
void pacer_set_display(struct pacer *pacer, double hz, floop_vsync_events events);

/* Says what is known of the display's vsync, which sets how hard to look for it. */
void pacer_expect(struct pacer *pacer, floop_vsync expected);

void pacer_set_cap(struct pacer *pacer, double most_hz);
void pacer_prefer(struct pacer *pacer, floop_frame_preference preference);

/* Makes the next frame a rested one, as when a hidden window is shown again. */
void pacer_rest(struct pacer *pacer);

/* Takes in an event of the display, after which the next frame needs a new plan. */
void pacer_hear(struct pacer *pacer, struct vsync_event event, nanos now);

/* Turns `frame` from the previous frame's info (all zero at first) into this one's. */
void pacer_begin_frame(struct pacer *pacer, const struct frame_plan *plan, nanos now,
                       floop_frame *frame);

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times);

static inline bool pacer_is_on_display(const struct pacer *pacer)
{
    return pacer->mode == PACER_ON_VSYNC || pacer->mode == PACER_ON_EVENTS;
}

static inline bool pacer_is_uncapped(const struct pacer *pacer)
{
    return pacer->most_hz > MOST_HZ;
}

/* Some drivers wait for the vsync in the next frame's first drawing call, not in the present. */
static inline bool pacer_looks_into_drawing(const struct pacer *pacer)
{
    return pacer->claims.vsync == FLOOP_VSYNC_ON && pacer->mode != PACER_ON_EVENTS;
}

/* The display's period, as far as it is known. */
static inline double pacer_display_period(const struct pacer *pacer)
{
    return pacer_is_on_display(pacer) ? pacer->grid.period : pacer->claims.period;
}

static inline nanos pacer_period(const struct pacer *pacer)
{
    return (nanos)(pacer_display_period(pacer) + 0.5);
}

#endif
