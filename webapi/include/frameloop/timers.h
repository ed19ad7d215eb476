/* Timeouts and intervals.
 *
 * A delay counts from the call, and a timer never fires early. A negative or NaN delay is 0, a huge
 * one saturates, and the loop's `clamp` option sets the shortest. Timers run in the timers phase,
 * by deadline, ties by creation. */
#ifndef FRAMELOOP_TIMERS_H
#define FRAMELOOP_TIMERS_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Runs `fn` once, after `ms`. */
FLOOP_API floop_id floop_set_timeout(floop *loop, floop_fn *fn, double ms, void *data);

/* Runs `fn` every `ms` until cancelled. It stays on its grid and skips the beats that it misses. An
 * interval of 0 runs once a turn. */
FLOOP_API floop_id floop_set_interval(floop *loop, floop_fn *fn, double ms, void *data);

/* Sets a timeout or interval anew, as Node's timer.refresh does: it is next due `ms` from now, on
 * its time line if it has one, and `ms` becomes an interval's period. It keeps its id, its data and
 * all that was done to the id. A timeout may restart itself from its own callback, and then runs
 * again. Fails with FLOOP_ESTALE once the timer has been cancelled or that callback has returned,
 * and with FLOOP_EINVAL for another kind of id. If this fails, the timer goes on as it was. */
FLOOP_API int floop_restart_timer(floop *loop, floop_id id, double ms);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_set_timeout_named(floop *loop, const char *name, floop_fn *fn, double ms,
                                           void *data);
FLOOP_API floop_id floop_set_interval_named(floop *loop, const char *name, floop_fn *fn, double ms,
                                            void *data);
#define floop_set_timeout(loop, fn, ...) floop_set_timeout_named(loop, #fn, fn, __VA_ARGS__)
#define floop_set_interval(loop, fn, ...) floop_set_interval_named(loop, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
