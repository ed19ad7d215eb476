/* An animation on a simulated display, in virtual time. */
#ifndef TESTS_PACER_SIMULATION_H
#define TESTS_PACER_SIMULATION_H

#include <frameloop/extend.h>

#include "support.h"

/* Tests may change any of this between calls to animate. Times are ms. */
struct display {
    double claimed_hz;
    floop_vsync claimed_vsync;
    double hz;          /* 0 if there is no vsync */
    int queue;          /* frames that it accepts without waiting; Wayland has 1 */
    double gpu;         /* unseen work that must end before the vsync */
    double overhead;    /* unseen work after the wait */
    double jitter;      /* each present returns up to this much late */
    double every_other; /* every other present returns this much late */
    double draw;        /* what each frame's callback takes */
};

struct seen_frame {
    floop_frame info;
    double started;
    double wait;   /* its present */
    int64_t vsync; /* at which it appeared */
};

enum {
    MOST_FRAMES = 4096
};

extern struct display display;
extern struct seen_frame frames[MOST_FRAMES];

/* Attaches a fresh display, and forgets earlier frames. */
void attach(floop *loop, struct display new_display);

/* Tells the loop what the display now claims. */
void announce(floop *loop);

/* What a stretch of frames came to. */
struct summary {
    int on_vsync; /* frames that said so */
    int missed;   /* as the frames said */
    int dropped;  /* vsyncs that showed no new frame */
    double least_delta;
    double most_delta;
    double mean_delta;
    double mean_wait;
    struct seen_frame last;
};

/* Runs `count` frames, which fill `frames` from the start. A later call goes on without a gap. It
 * asserts that timestamps never go back. */
struct summary animate(floop *loop, int count);

/* Stops requesting frames, and lets time pass. */
void rest(floop *loop, double ms);

#endif
