/* A timer in real time, as libcurl's timeouts need. The loop's own timers may be virtual.
 * linux/ implements it, and libuv/ does for every other system. */
#ifndef WEBAPI_FETCH_LIBCURL_TIMER_H
#define WEBAPI_FETCH_LIBCURL_TIMER_H

#include <frameloop/base.h>

struct timer;

/* Runs in the poll phase. */
typedef void timer_fn(void *data);

/* The timer does not keep the loop alive. On failure, this sets the last error and returns NULL. */
struct timer *timer_open(floop *loop, timer_fn *fn, void *data);

void timer_close(struct timer *timer);

/* Has the timer fire once, in place of any time set before, or not at all if `ms` is negative. */
void timer_set(struct timer *timer, long ms);

#endif
