#include "scheduler/platform/waker.h"

#include <stdlib.h>

#include "scheduler/platform/libuv/uv_poller.h"

struct waker {
    uv_async_t async;
    uv_mutex_t lock; /* It keeps `async` open while another thread uses it. */
    bool is_closed;
    waker_fn *on_wake;
    waker_fn *on_closed;
    void *data;
};

static void tell_of_wake(uv_async_t *async)
{
    const struct waker *waker = CONTAINER_OF(async, struct waker, async);
    waker->on_wake(waker->data);
}

struct waker *waker_open(struct poller *poller, waker_fn *on_wake, void *data)
{
    struct waker *waker = calloc(1, sizeof *waker);
    if (!waker || uv_mutex_init(&waker->lock) != 0) {
        free(waker);
        return NULL;
    }
    waker->on_wake = on_wake;
    waker->data = data;
    /* This cannot fail: a libuv loop opens its one wake-up descriptor when it is made. */
    uv_async_init(&poller->uv, &waker->async, tell_of_wake);
    uv_unref((uv_handle_t *)&waker->async);
    return waker;
}

void waker_wake(struct waker *waker)
{
    uv_mutex_lock(&waker->lock);
    if (!waker->is_closed)
        uv_async_send(&waker->async);
    uv_mutex_unlock(&waker->lock);
}

static void tell_of_close(uv_handle_t *async)
{
    const struct waker *waker = CONTAINER_OF(async, struct waker, async);
    waker->on_closed(waker->data);
}

void waker_close(struct waker *waker, waker_fn *on_closed)
{
    uv_mutex_lock(&waker->lock);
    waker->is_closed = true;
    uv_mutex_unlock(&waker->lock);
    waker->on_closed = on_closed;
    uv_close((uv_handle_t *)&waker->async, tell_of_close);
}

void waker_free(struct waker *waker)
{
    uv_mutex_destroy(&waker->lock);
    free(waker);
}
