/* The four lanes. Each runs the same update, and they differ only in what schedules it. */
#ifndef COMPARE_LANES_H
#define COMPARE_LANES_H

#include <frameloop/frameloop.h>

enum {
    LANE_COUNT = 4,
    LANE_HISTORY = 104, /* frames */
};

struct lane {
    const char *key;
    char title[32];
    char note[48];
    floop_id next;    /* the callback that runs its next update */
    double delay_ms;  /* of a timer lane */
    unsigned step_ms; /* the time that one update moves the ball on by */
    uint64_t updates;
    uint64_t presented;             /* the updates that had run by the last frame */
    uint64_t skipped;               /* frames with no update */
    uint64_t doubled;               /* frames with more than one */
    uint64_t history[LANE_HISTORY]; /* updates in each recent frame, newest first */
};

struct lanes {
    struct lane lane[LANE_COUNT];
    uint64_t frames;
    double first_frame_ms;
    double last_frame_ms;
};

/* Names the lanes, and sets their counts to 0. The timers that aim at one update a frame wait 16
 * ms, or as long as a programmer would choose for a `cap` below that rate: 33 ms for 30 fps. */
void lanes_init(struct lanes *lanes, floop_clamp clamp, double cap);

void lanes_start(struct lanes *lanes, floop *loop);
void lanes_stop(const struct lanes *lanes, floop *loop);

/* Credits each lane with the updates that this frame is about to show. */
void lanes_count_frame(struct lanes *lanes, double now);

/* Frames per second, by the clock; 0 before the second frame. */
double lanes_hz(const struct lanes *lanes);

#endif
