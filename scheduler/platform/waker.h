/* Waking a loop from another thread. */
#ifndef SCHEDULER_PLATFORM_WAKER_H
#define SCHEDULER_PLATFORM_WAKER_H

#include "scheduler/platform/poller.h"

struct waker;
typedef void waker_fn(void *data);

/* `on_wake` runs on the loop's thread, once for any number of wakes. The waker does not keep the
 * poller alive. Returns NULL with no memory. */
struct waker *waker_open(struct poller *poller, waker_fn *on_wake, void *data);

/* Any thread may call this until the waker is freed. After waker_close it does nothing. */
void waker_wake(struct waker *waker);

/* `on_closed` runs in the poller's next look or sleep, and the poller is alive until then. */
void waker_close(struct waker *waker, waker_fn *on_closed);

/* Any thread may free a waker, once `on_closed` has been called or the poller has closed. */
void waker_free(struct waker *waker);

#endif
