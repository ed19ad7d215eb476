/* What the frames say about their pace: which clock sets it, and how fast they come. */
#ifndef COMPARE_PACE_H
#define COMPARE_PACE_H

#include <frameloop/frames.h>

enum pace_clock {
    PACE_TIMER_GRID,
    PACE_PRESENTS,
    PACE_EVENTS,
    PACE_BROWSER,
    PACE_CLOCK_COUNT,
};

/* The frames of about half a second. */
struct pace_sample {
    unsigned frames;
    double ms;
    double least_drawing_ms;
    double most_drawing_ms;
};

struct pace {
    enum pace_clock clock; /* of the last frame */
    double display_hz;
    uint64_t frames_on[PACE_CLOCK_COUNT];
    uint64_t missed;
    double most_drawing_ms;
    struct pace_sample shown;   /* the last whole sample, which stays long enough to be read */
    struct pace_sample filling; /* the next one */
};

/* Forgets all that has been counted, and takes the clock and the display's rate from `frame`. */
void pace_restart(struct pace *pace, const floop_frame *frame);

void pace_count_frame(struct pace *pace, const floop_frame *frame, double drawing_ms);

/* The last whole sample, or what there is so far of the first. */
const struct pace_sample *pace_now(const struct pace *pace);

/* Whichever clock paced most frames. */
enum pace_clock pace_main_clock(const struct pace *pace);

/* Uncapped frames wait for no timer, so the name also depends on the cap. */
const char *pace_clock_name(enum pace_clock clock, double cap);

#endif
