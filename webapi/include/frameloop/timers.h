/* Timeouts and intervals.
 *
 * A delay counts from the call, and a timer never fires early. A negative or NaN delay is 0, a huge
 * one saturates, and the loop's `clamp` option sets the shortest.
 *
 * Timers run in the timers phase, in order of deadline. Those with equal deadlines run in the order
 * of their creation. Deadlines that are less than 50 microseconds apart may share a wake-up. */
#ifndef FRAMELOOP_TIMERS_H
#define FRAMELOOP_TIMERS_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Runs `fn` once, after `ms`. */
FLOOP_API floop_id floop_set_timeout(floop *loop, floop_fn *fn, double ms, void *data);

/* Runs `fn` every `ms` until it is cancelled. An interval of 0 runs once in each turn.
 *
 * An interval does not drift: each run is due a whole number of periods after its start. It skips
 * the runs that it misses, including those that fall due during its own callback. If
 * FLOOP_CLAMP_NESTED changes its period, it counts from that moment. */
FLOOP_API floop_id floop_set_interval(floop *loop, floop_fn *fn, double ms, void *data);

/* Gives a timeout or an interval a new delay, as Node's timer.refresh does. The timer is next due
 * `ms` from now, on its time line if it has one, and `ms` becomes an interval's period. A timeout
 * may restart itself from its own callback, and then runs again.
 *
 * The timer keeps its id, its data, its release function, its signals and its keep-alive setting.
 * For the clamp, for ties and for an interval's later runs, it counts as newly set.
 *
 * Fails with FLOOP_ESTALE once the timer has been cancelled or a timeout's callback has returned,
 * and with FLOOP_EINVAL for another kind of id. After a failure the timer goes on as it was. */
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
