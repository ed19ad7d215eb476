/* Catching the operating system's signals. */
#ifndef SCHEDULER_PLATFORM_OS_SIGNALS_H
#define SCHEDULER_PLATFORM_OS_SIGNALS_H

#include "scheduler/platform/poller.h"

struct signal_catcher;
typedef void signal_caught_fn(void *data);

/* False for a number that is no signal, and for a fault, whose handling cannot be put off. */
bool signal_can_wait(int number);

/* Counts each arrival of a signal, and has `fn` called on the loop's thread while any are counted.
 * It does not keep the poller alive. Returns 0 or an error code, which is -EINVAL for a signal that
 * cannot be caught. The number has passed signal_can_wait. */
int signal_catcher_open(struct poller *poller, int number, signal_caught_fn *fn, void *data,
                        struct signal_catcher **opened);

/* Takes one arrival off the count, and returns true if more are left. */
bool signal_catcher_take(struct signal_catcher *catcher);

/* Frees the catcher. After a signal's last catcher, the signal does what it did before. */
void signal_catcher_close(struct signal_catcher *catcher);

#endif
