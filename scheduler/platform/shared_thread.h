/* Sharing the thread with its owner. A browser lends a program the page's thread, needs it back
 * often, and says itself when frames start. On other systems the thread is the program's, and these
 * calls do nothing. */
#ifndef SCHEDULER_PLATFORM_SHARED_THREAD_H
#define SCHEDULER_PLATFORM_SHARED_THREAD_H

#include "scheduler/platform/poller.h"

/* Each returns NULL if the thread can do that now, or else the words for why it cannot. */
const char *why_thread_cannot_sleep(void);
const char *why_thread_has_no_fibers(void);

/* Lets the owner have the thread for a moment, if it has waited long or has a frame to show.
 * Returns true if it did. The program's own code may run meanwhile, as it may during a sleep. */
bool poller_give_way(struct poller *poller);

bool system_gives_frames(void);

/* Has `fn` called once, as the system's next frame starts. `time` is that frame's, on the clock of
 * system_time. The call need not come in a look or a sleep. It ends a sleep, and rings the
 * doorbell.
 */
typedef void system_frame_fn(void *data, nanos time);
void poller_request_frame(struct poller *poller, system_frame_fn *fn, void *data);

#endif
