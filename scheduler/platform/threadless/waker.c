/* Wakers for a system with one thread. */
#include "scheduler/platform/waker.h"

#include <stdlib.h>

#include "scheduler/platform/threadless/arrivals.h"

struct waker {
    struct arrival arrival;
    struct poller *poller; /* It is NULL once the waker is closed. */
    waker_fn *fn;
    void *data;
};

static void call_function(struct arrival *arrival)
{
    const struct waker *waker = CONTAINER_OF(arrival, struct waker, arrival);
    waker->fn(waker->data);
}

struct waker *waker_open(struct poller *poller, waker_fn *on_wake, void *data)
{
    struct waker *waker = malloc(sizeof *waker);
    if (!waker)
        return NULL;
    *waker = (struct waker){{.take_in = call_function}, poller, on_wake, data};
    list_init(&waker->arrival.link);
    return waker;
}

void waker_wake(struct waker *waker)
{
    if (waker->poller)
        poller_add_arrival(waker->poller, &waker->arrival);
}

void waker_close(struct waker *waker, waker_fn *on_closed)
{
    waker->fn = on_closed;
    waker->arrival.keeps_alive = true;
    waker_wake(waker);
    waker->poller = NULL;
}

void waker_free(struct waker *waker)
{
    free(waker);
}
