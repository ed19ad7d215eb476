/* When the loop reads the clock, and what it learns from each reading.
 *
 * A frame or a timer that falls due must be seen after the very next callback, yet a reading costs
 * more than a short task. So each reading sets a tripwire for the next deadline, and the loop reads
 * again only when that trips or a callback has brought a deadline nearer. */
#ifndef SCHEDULER_CORE_TIMING_H
#define SCHEDULER_CORE_TIMING_H

#include "scheduler/core/clock.h"
#include "scheduler/core/tripwire.h"

/* `long_task_ms` is the program's option, and 0 for the usual one. */
void timing_init(floop *loop, double long_task_ms);

/* True if `timing.now` still answers every question about deadlines. */
static ALWAYS_INLINE bool timing_is_fresh(const floop *loop)
{
    return loop->steps.count < loop->tripwire.trusted_until && !tripwire_tripped(loop);
}

static inline bool timer_is_due(const floop *loop)
{
    return loop->timing.timer_at <= loop->timing.now;
}

/* Reads the clock after callbacks, and reports them if they took long. */
void timing_check(floop *loop);

/* The same after work that is no callback's, such as gathering input. `name` answers for the time
 * since `began`. */
void timing_check_own_work(floop *loop, const char *name, nanos began);

/* Reads the clock after time that no callback of ours spent. */
void timing_restart(floop *loop);

/* The same after a sleep, since what follows one may be of any length. */
void timing_restart_after_sleep(floop *loop);

#endif
