/* Following a display's vsync from nothing but the times of presents. */
#ifndef SCHEDULER_PACER_VSYNC_H
#define SCHEDULER_PACER_VSYNC_H

#include <stdbool.h>

#include "scheduler/pacer/grid.h"

/* A frame is ready this long before its vsync, so no shorter task can make it late. */
#define VSYNC_MARGIN MILLISECOND

/* A present that waits longer than this has blocked. */
#define VSYNC_LEAST_WAIT (200 * MICROSECOND)

/* A longer wait is a stall and not a vsync, unless the display claims to be that slow. */
#define VSYNC_LONGEST_WAIT (45 * MILLISECOND)

struct present {
    nanos ready; /* when it would have returned, had it waited for nothing */
    nanos returned;
};

static inline nanos present_wait(const struct present *present)
{
    return present->returned - present->ready;
}

/* True if the present waited far too long, as when the window is covered or the process stopped. */
static inline bool present_stalled(const struct present *present, nanos period)
{
    return present_wait(present) > nanos_max(VSYNC_LONGEST_WAIT, 2 * period);
}

/* The vsyncs are the slots of a grid, which these calls keep in step. */

struct vsync {
    /* The last present. */
    nanos last_return;
    int64_t last_slot;
    bool chained; /* It returned at a vsync, which the two fields above describe. */
    bool missed;  /* It was ready in time, and missed its vsync all the same. */

    unsigned weight;    /* how many intervals the period is the mean of */
    unsigned unblocked; /* presents in a row that were early and yet did not wait */
    nanos jitter;       /* how far recent intervals were from the period */
    nanos misfit;       /* how far from the grid recent presents returned */
    bool noisy;         /* A misfit has proved to be noise before, so it takes more to give up. */

    /* Work that must end before the vsync, and that we cannot time, as on a GPU. */
    nanos extra_margin;
    int64_t decay_frames;

    /* The driver's own work in a present, which looks like waiting. */
    nanos overhead;
    nanos trial_overhead;   /* further overhead that is suspected, and that one frame tests */
    unsigned late_run;      /* presents in a row that returned after their vsync was due */
    nanos least_wait;       /* the shortest wait among those presents */
    double punctual_period; /* the period as it was before those presents */
};

/* Starts following, from a present that returned at `slot`. */
struct vsync vsync_start(const struct grid *grid, int64_t slot, bool noisy);

nanos vsync_margin(const struct vsync *vsync);

/* Learns from a present that was meant for the vsync at `*slot`, and sets `*slot` to the vsync
 * that it made. Returns false if the display no longer keeps to the grid. */
bool vsync_follow(struct vsync *vsync, struct grid *grid, const struct present *present,
                  int64_t *slot);

#endif
