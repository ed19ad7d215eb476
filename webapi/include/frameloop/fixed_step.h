/* A fixed time step: a simulation that runs at its own steady rate, on any display.
 *
 *     floop_fixed_step clock = {.hz = 120};
 *
 * and in each frame:
 *
 *     for (int due = floop_fixed_step_advance(&clock, frame->delta); due > 0; due--)
 *         simulate(clock.step_ms);
 *     draw(clock.alpha);
 */
#ifndef FRAMELOOP_FIXED_STEP_H
#define FRAMELOOP_FIXED_STEP_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* A plain value, which you may copy and need not free. Start with all fields zero but your
 * settings. It reads no clock and needs no loop. */
typedef struct floop_fixed_step {
    /* You set these, and may change them between calls. */
    double hz;              /* steps a second, 0.001 to 10,000; default 60 */
    double max_catch_up_ms; /* the most that one call simulates, up to 10,000; default 250 */

    /* floop_fixed_step_advance sets these. */
    double step_ms;    /* the length of a step */
    double alpha;      /* at least 0, below 1: draw this far from the state before the last step
                          to the state after it */
    uint64_t steps;    /* handed out so far */
    double dropped_ms; /* given up so far because of `max_catch_up_ms` */

    int64_t phase, lag; /* private */
    void *reserved[4];
} floop_fixed_step;

/* Lets `delta_ms` pass, and returns how many steps to simulate now. For pauses and slow motion,
 * pass floop_timeline_elapsed.
 *
 * The clock does not drift: `steps + alpha` stays within an eighth of a step of the time that has
 * passed and was not dropped. That slack absorbs jitter. So when one rate is nearly a multiple of
 * the other, as with 60 steps a second on a display of 59.94 Hz, the steps keep an even pattern.
 * The pattern slips only when the two rates have drifted a whole step or frame apart.
 *
 * Fails with FLOOP_EINVAL, and changes nothing, if `clock` is NULL, a setting is out of range, or
 * `delta_ms` is negative or NaN. */
FLOOP_API int floop_fixed_step_advance(floop_fixed_step *clock, double delta_ms);

FLOOP_END_DECLS

#endif
