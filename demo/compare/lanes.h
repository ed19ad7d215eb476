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
    const char *title;
    const char *note;
    uint64_t updates;
    uint64_t presented;             /* the updates that had run by the last frame */
    uint64_t skipped;               /* frames with no update */
    uint64_t doubled;               /* frames with more than one */
    uint64_t history[LANE_HISTORY]; /* updates in each recent frame, newest first */
};

struct lanes {
    struct lane lane[LANE_COUNT];
    uint64_t frames;
    uint64_t frames_on_vsync;
    uint64_t missed;
    double first_frame_ms;
    double last_frame_ms;
};

void lanes_init(struct lanes *lanes, floop_clamp clamp);
void lanes_start(struct lanes *lanes, floop *loop);

/* Credits each lane with the updates that this frame is about to show. */
void lanes_count_frame(struct lanes *lanes, const floop_frame *frame, double now);

/* Frames per second, by the clock; 0 before the second frame. */
double lanes_hz(const struct lanes *lanes);

/* "vsync" or "timer": whichever paced most frames. */
const char *lanes_paced_by(const struct lanes *lanes);

#endif
