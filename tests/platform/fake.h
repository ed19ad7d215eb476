/* What a test can do to the fake platform, which stands behind the door in place of Linux and
 * libuv. It has one thread, and its clock moves only when the test moves it or the loop sleeps.
 *
 * A loop on it is not in virtual time, so it takes the same fast paths as in a user's program. */
#ifndef TESTS_PLATFORM_FAKE_H
#define TESTS_PLATFORM_FAKE_H

#include <frameloop/base.h>

/* Moves the clock, as if the caller had worked for `ms`. */
FLOOP_API void fake_work(floop *loop, double ms);

/* Sets the kernel's tick for the loops that are made from now on. It is 4 ms at first. */
FLOOP_API void fake_set_kernel_tick(double ms);

/* Makes the loops that are made from now on get their frames from the system, as in a browser. */
FLOOP_API void fake_give_frames(double period_ms);

/* Withholds those frames for a time, as a browser does from a hidden tab. */
FLOOP_API void fake_hide(double ms);

/* The clock, which the loop does not learn of from this call. */
FLOOP_API double fake_now(const floop *loop);

/* How often loops have made the platform's costly calls. */
struct fake_counts {
    unsigned long clock_readings;
    unsigned long looks;
    unsigned long sleeps;
};

FLOOP_API struct fake_counts fake_counts(void);

/* A test calls this as each of its callbacks begins. If that callback is a task which has overtaken
 * a frame or a timer that is due, this says so. Otherwise it returns NULL. */
FLOOP_API const char *fake_overtaking(floop *loop);

/* The fake has no sockets. These two give an id that closes as a socket does, in the close phase.
 * Until fake_socket_close it does not keep the loop alive. */
FLOOP_API floop_id fake_socket_open(floop *loop);
FLOOP_API void fake_socket_close(floop *loop, floop_id id, floop_fn *on_close, void *data);

#endif
