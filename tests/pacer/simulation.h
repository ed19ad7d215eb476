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
    double (*draw_factor)(uint64_t frame_number); /* scales that; it may be NULL */
    bool variable;      /* It shows a frame as soon as that is ready, up to `hz` times a second. */
    bool waits_in_draw; /* The wait for the queue comes in the next frame's callback. */

    floop_vsync_events events;
    bool silent;        /* It has stopped sending events. */
    double event_hz;    /* if the events of its clock have another rate than `hz` */
    double event_creep; /* Each is this much earlier than the last, until the fourth catches up. */
    double event_shift; /* The times in its events are out by this much. */
};

struct seen_frame {
    floop_frame info;
    double started;
    double wait;   /* its present */
    int64_t vsync; /* at which it appeared */
    double shown;  /* when it did */
};

enum {
    MOST_FRAMES = 4096
};

extern struct display display;
extern struct seen_frame frames[MOST_FRAMES];

/* Attaches a fresh display, and forgets earlier frames. */
void attach(floop *loop, struct display new_display);

/* The same, on a fresh loop in virtual time, which it returns. */
floop *fresh_loop(struct display new_display);

/* Tells the loop what the display now claims. */
void announce(floop *loop);

/* What a stretch of frames came to. */
struct summary {
    int on_vsync; /* frames that said so */
    int by_events;
    int missed;  /* as the frames said */
    int dropped; /* vsyncs that showed no new frame */
    double least_delta;
    double most_delta;
    double mean_delta;
    double mean_wait;
    double mean_latency; /* from a frame's start to its showing */
    double span;         /* from the showing of the first frame to that of the last */
    struct seen_frame last;
};

/* Runs `count` frames, which fill `frames` from the start. A later call goes on without a gap. It
 * asserts that timestamps never go back. */
struct summary animate(floop *loop, int count);

/* The `span` of the frames that animate has just run, had a plain loop drawn and presented them. */
double span_of_plain_loop(void);

/* Stops requesting frames, and lets time pass. */
void rest(floop *loop, double ms);

#endif
