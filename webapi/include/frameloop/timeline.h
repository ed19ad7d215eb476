/* Time lines: game time, which can be paused and scaled while all else stays on the loop's clock.
 *
 *     floop_timeline *world = floop_timeline_create(loop);
 *     floop_timeline_set_interval(world, spawn_enemy, 5000, game);
 *     floop_timeline_set_rate(world, 0.25);
 *     floop_timeline_pause(world);
 *
 * A line's timers are ordinary timers with ordinary ids, but their delays and the clamp count in
 * the line's time. They never fire early. They run in order of their deadlines on the line, and
 * then of creation, however the line is paused or scaled meanwhile.
 *
 * A line that is paused, or whose rate is 0, stands still. None of its timers fires then, not even
 * one that is due already. They make no wake-ups, and do not keep the loop alive.
 *
 * Pausing, resuming and changing the rate take constant time. Setting, cancelling and running a
 * timer take O(log n) time on a line with n timers.
 *
 * Each call but floop_timeline_release fails with FLOOP_EINVAL if the line is NULL, and with
 * FLOOP_ECANCELED once its loop is destroyed. */
#ifndef FRAMELOOP_TIMELINE_H
#define FRAMELOOP_TIMELINE_H

#include <frameloop/promise.h>

FLOOP_BEGIN_DECLS

typedef struct floop_timeline floop_timeline;

/* Makes a line, which you release. It starts from 0, running, at a rate of 1. NULL if the call
 * fails. */
FLOOP_API floop_timeline *floop_timeline_create(floop *loop);

/* Frees the line and cancels its timers, also from one of their callbacks. Its sleeps reject with
 * FLOOP_EABORTED, and its timeout signals never abort. NULL is harmless, and so is releasing after
 * floop_destroy. */
FLOOP_API void floop_timeline_release(floop_timeline *line);

/* The line's time at this call, in milliseconds. It never goes back. NaN if the call fails. */
FLOOP_API double floop_timeline_now(const floop_timeline *line);

/* Returns how much of the line's time has passed between the previous frame and the current one.
 * Give it to floop_fixed_step_advance. It is measured between the frames' timestamps, so it is as
 * smooth as they are, and a change of rate inside a frame does not alter it. NaN if the call
 * fails. */
FLOOP_API double floop_timeline_elapsed(const floop_timeline *line);

/* Pauses the line, or resumes it from the same time and at the same rate. Pauses do not nest: a
 * second pause or resume does nothing. */
FLOOP_API int floop_timeline_pause(floop_timeline *line);
FLOOP_API int floop_timeline_resume(floop_timeline *line);

/* Whether the line is paused. A rate of 0 does not count as a pause. False if the call fails. */
FLOOP_API bool floop_timeline_paused(const floop_timeline *line);

/* From now on, `rate` ms pass on the line in each real one. A paused line stays paused. Fails with
 * FLOOP_EINVAL, and changes nothing, unless the rate is from 0 to 1,000. */
FLOOP_API int floop_timeline_set_rate(floop_timeline *line, double rate);

/* The rate that was set last, paused or not. NaN if the call fails. */
FLOOP_API double floop_timeline_rate(const floop_timeline *line);

/* floop_set_timeout and floop_set_interval on the line. An interval stays on its grid in the line's
 * time, and skips the beats that it misses. */
FLOOP_API floop_id floop_timeline_set_timeout(floop_timeline *line, floop_fn *fn, double ms,
                                              void *data);
FLOOP_API floop_id floop_timeline_set_interval(floop_timeline *line, floop_fn *fn, double ms,
                                               void *data);

/* floop_sleep on the line. An abort of `signal` rejects it even while the line stands still. */
FLOOP_API floop_promise *floop_timeline_sleep(floop_timeline *line, double ms,
                                              floop_signal *signal);

/* floop_signal_timeout on the line: a borrowed signal that aborts with FLOOP_ETIMEDOUT after `ms`,
 * unclamped. NULL if the call fails. */
FLOOP_API floop_signal *floop_timeline_signal_timeout(floop_timeline *line, double ms);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_timeline_set_timeout_named(floop_timeline *line, const char *name,
                                                    floop_fn *fn, double ms, void *data);
FLOOP_API floop_id floop_timeline_set_interval_named(floop_timeline *line, const char *name,
                                                     floop_fn *fn, double ms, void *data);
#define floop_timeline_set_timeout(line, fn, ...) \
    floop_timeline_set_timeout_named(line, #fn, fn, __VA_ARGS__)
#define floop_timeline_set_interval(line, fn, ...) \
    floop_timeline_set_interval_named(line, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
