/* The state of the parts in this folder. */
#ifndef SCHEDULER_FRAMES_STATE_H
#define SCHEDULER_FRAMES_STATE_H

#include "scheduler/pacer/pacer.h"
#include "scheduler/pacer/period_meter.h"

struct next_frame {
    nanos start_at; /* It is NEVER if the loop must not start a frame by itself. */
    struct frame_plan plan;
    uint64_t steps_before; /* how many steps there had been when the last frame ended */
    nanos followed_at;     /* when that was, or when the next run began if it ended a run */
    nanos tasks_share;     /* how long tasks go first from then; 0 unless that frame was slow */
    nanos tasks_until;     /* when that share ends */
};

enum frame_stage {
    FRAME_NOT_RUNNING,
    FRAME_INPUT,
    FRAME_CALLBACKS,
    FRAME_PRESENT
};

/* The frame in progress, or else the last one. */
struct rendering {
    enum frame_stage stage;
    uint64_t age_limit; /* Requests from this age on wait for the next frame. */
    nanos started, ended;
    nanos cpu_at_start; /* It is 0 unless pacer_looks_into_drawing. */
    floop_frame info;
    uint64_t count; /* the frames that the loop has ever begun */
    uint64_t missed;
    nanos drawing_took, present_took;
};

struct display {
    floop_display attached; /* It is all zero if there is none. */
    double chosen_hz;       /* the program's option, or 0 if the display decides */
};

struct host_clock {
    floop_fn *wanted; /* It is NULL unless the host says when frames start. */
    void *data;
    bool asked;  /* The host has been asked for a frame, and has not ticked since. */
    bool ticked; /* The frame in progress comes from a tick, with the time and period below. */
    double time, period;
    double last_tick, tick_gap; /* The gap is a mean, and 0 until it is known. */
};

struct system_frames {
    nanos asked_at;
    nanos last_tick;    /* It is 0 before the first. */
    unsigned long_gaps; /* in a row */
    struct period_meter meter;
};

#endif
