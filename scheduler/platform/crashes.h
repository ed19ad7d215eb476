/* Hearing of a bad memory access before the program's own handler does. Only the checked mode uses
 * this. */
#ifndef SCHEDULER_PLATFORM_CRASHES_H
#define SCHEDULER_PLATFORM_CRASHES_H

#include <stdbool.h>

/* Runs on the thread that has crashed. Returns true if it has made the access possible. Otherwise
 * the crash goes on to the handler that was there before. */
typedef bool crash_fn(const void *address);

/* From now on `fn`, which is always the same, hears of every thread's crashes. Until the next call
 * below, that includes an overflow of any stack that the calling thread runs on. */
void crashes_watch(crash_fn *fn);
void crashes_leave_thread(void);

#endif
