/* Animation frames.
 *
 * A frame delivers waiting input, runs the callbacks requested so far, and presents. Microtasks run
 * after each callback. Input that is still waiting a quarter of a period into the frame is
 * delivered after the frame, in order.
 *
 * A frame that is due runs before the next task. But frames must not starve other work, so there
 * are the exceptions below. Under a cap on the frame rate, a period here is the time between two
 * frames.
 *
 * While tasks are runnable, at least one runs between two frames. Further posted tasks wait until
 * after the frame if recent ones took longer than the time that is left before it. With vsync
 * events, the frame starts early in that case. Timers and I/O are never held back.
 *
 * Timers and I/O that were due when a frame ended get up to 1 ms before the next frame. That time
 * is cut to a quarter of a period, or to three quarters of what the next frame can spare, but never
 * below 50 microseconds. It also ends after 1,024 callbacks, or when another of average length
 * would not fit. The turn keeps its usual order meanwhile, and runs one posted task at most.
 *
 * After a frame that took longer than a period, runnable tasks and I/O get a quarter of a period.
 * After an uncapped frame they get a third of that frame's length. I/O counts as runnable until a
 * poll finds none. A frame's length includes a present that works or stalls, but not the wait for
 * one vsync.
 *
 * If a run ends right after a frame, those shares begin with the next run. Waiting tasks and I/O
 * then get one step before the next frame, however long the loop has rested. */
#ifndef FRAMELOOP_FRAMES_H
#define FRAMELOOP_FRAMES_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef enum floop_pacing {
    FLOOP_PACED_BY_TIMER, /* a grid at the nominal rate: no display, or one that never blocks */
    FLOOP_PACED_BY_VSYNC, /* the display's own period and phase */
    FLOOP_PACED_BY_HOST,  /* floop_frame_tick */
} floop_pacing;

/* The frame that a callback runs in. Only the loop makes these, so the struct may grow.
 *
 * `time` is the start of the display period in which the frame began. On a vsync, it is corrected
 * towards the measured phase by at most 2% of a period in each frame, unless the phase has jumped
 * by most of a period. So `delta` is a steady whole number of periods even when presents jitter. A
 * few deltas are irregular while the pacer finds or loses a vsync.
 *
 * A rest is two periods or more with no frame requested, or with the window hidden. After a stall
 * of the process, one frame runs with `missed` set; there is no burst of frames to catch up. */
typedef struct floop_frame {
    double time;     /* on floop_now's clock; it never goes back */
    double delta;    /* since the previous frame; after a rest, the usual time between frames */
    double deadline; /* finish drawing by this time to make the vsync */
    double period;   /* the display's measured period, or else the nominal one */
    uint64_t number; /* counts frames, from 1 */
    unsigned missed; /* frames that were due while one was requested, and did not run */
    floop_pacing paced_by;
    double elapsed; /* since the previous frame, rests included; in the first frame, `delta` */
    bool by_events; /* whether the display reports its vsync through events */
} floop_frame;

typedef void floop_frame_fn(floop *loop, const floop_frame *frame, void *data);

/* Runs `fn` once, in the next frame: after waiting input and before the present. A request made by
 * a frame callback waits for the following frame. If the loop has had no frame for two periods, the
 * frame starts at once. */
FLOOP_API floop_id floop_request_animation_frame(floop *loop, floop_frame_fn *fn, void *data);

/* The frame in progress, or else the last one; all zero before the first. The pointer lasts as long
 * as the loop. NULL if the call fails. */
FLOOP_API const floop_frame *floop_current_frame(const floop *loop);

/* Caps the frame rate, from the next frame on. `most_hz` is from 0.1 to 10,000, or 0 for the
 * display's rate, or INFINITY for as many frames as the present allows.
 *
 * On a vsync or a host's frame clock, frames use every nth period, for the smallest n whose rate is
 * at most 2% over the cap. `delta` is then n periods, and the periods in between do not count as
 * missed. A few frames may exceed the cap while the pacer finds the display's rate.
 *
 * On the timer grid, frames run at exactly the cap, or back to back if it is INFINITY. */
FLOOP_API int floop_set_frame_rate(floop *loop, double most_hz);

/* When drawing varies, a frame that starts early is safe, and one that starts late is fresh. */
typedef enum floop_frame_preference {
    FLOOP_PREFER_SMOOTHNESS, /* the default: plan for the slow frames of the last 16 s */
    FLOOP_PREFER_LATENCY,    /* plan for those of the last 32 frames */
} floop_frame_preference;

/* Chooses how early frames start when the cost of drawing varies. The pacer plans for the third
 * slowest frame of the chosen span, plus a margin of 1 ms. For smoothness the span is at least
 * 1,024 frames. A hitch of over two periods is forgotten after 32 frames under either preference.
 *
 * With vsync events, the time after an early frame goes to tasks. So uneven drawing starts earlier
 * still, by as much as its slow frames exceed the usual ones, less an eighth of a period. After a
 * miss, 16 frames allow for a quarter more than the missed frame cost, in case a heavier scene has
 * begun. Without events an early frame only waits longer in its present, which takes time from
 * tasks.
 *
 * With events the driver's queue stays empty, so a frame that takes longer than a period misses a
 * vsync. If three of the last 32 frames are that slow, the pacer fills the queue to hide them, at
 * the price of one frame of latency. */
FLOOP_API int floop_set_frame_preference(floop *loop, floop_frame_preference preference);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_request_animation_frame_named(floop *loop, const char *name,
                                                       floop_frame_fn *fn, void *data);
#define floop_request_animation_frame(loop, fn, ...) \
    floop_request_animation_frame_named(loop, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
