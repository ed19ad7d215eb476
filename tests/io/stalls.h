/* Stand-ins for system calls, which make the pool's threads hang or fail to start. No test that
 * uses them asks a real name server. */
#ifndef TESTS_IO_STALLS_H
#define TESTS_IO_STALLS_H

#include "kit.h"

/* While this is set, a look-up of "slow.test" hangs, and so does a read of a slow file. Every
 * look-up ends in FLOOP_ENOHOST. */
extern atomic_bool stalling;

/* How many threads hang now. */
extern atomic_int stalled;

/* How many look-ups have reached the system. */
extern atomic_int questions;

const char *make_slow_file(void);

/* How many more threads the pool can start. */
extern atomic_int threads_to_spare;

/* How many of the pool's threads have started and not ended. */
extern atomic_int live_threads;

/* Waits for other threads, without running a loop. Fails after 30 s or more. */
#define wait_until(condition)                      \
    for (int pauses_ = 0; !(condition); pauses_++) \
    pause_briefly(pauses_)
void pause_briefly(int pauses_so_far);

#endif
