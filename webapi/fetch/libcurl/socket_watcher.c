#include "webapi/fetch/libcurl/socket_watcher.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/libcurl/timer.h"
#include "webapi/fetch/no_memory.h"

struct socket_watcher {
    floop *loop;
    socket_ready_fn *on_ready;
    void *data;
    struct timer *timer;
    /* Indexed by socket, which is a small number on Windows too. One that is not watched has 0. */
    floop_id *watches;
    size_t capacity;
};

void socket_watcher_set_timeout(struct socket_watcher *watcher, long ms)
{
    timer_set(watcher->timer, ms);
}

static void on_timeout(void *data)
{
    const struct socket_watcher *watcher = data;
    watcher->on_ready(watcher->data, CURL_SOCKET_TIMEOUT, 0);
}

/* Users see this function's name in traces and reports. */
static void fetch_io(floop *loop, floop_descriptor socket, unsigned events, void *data)
{
    (void)loop;
    const struct socket_watcher *watcher = data;
    watcher->on_ready(watcher->data, socket, events);
}

static bool make_room_for(struct socket_watcher *watcher, size_t fd)
{
    if (fd < watcher->capacity)
        return true;
    const size_t capacity = 2 * (fd + 1);
    floop_id *watches = realloc(watcher->watches, capacity * sizeof *watches);
    if (!watches)
        return false;
    memset(watches + watcher->capacity, 0, (capacity - watcher->capacity) * sizeof *watches);
    watcher->watches = watches;
    watcher->capacity = capacity;
    return true;
}

int socket_watcher_watch(struct socket_watcher *watcher, curl_socket_t socket, unsigned events)
{
    if (!make_room_for(watcher, (size_t)socket))
        return fail_no_memory();
    floop_id *id = &watcher->watches[socket];
    if (!events) {
        floop_cancel(watcher->loop, *id);
        *id = 0;
        return 0;
    }
    if (*id)
        return floop_watch_events(watcher->loop, *id, events);
    *id = floop_watch(watcher->loop, socket, events, fetch_io, watcher);
    return *id ? floop_keep_alive(watcher->loop, *id, false) : floop_last_error();
}

struct socket_watcher *socket_watcher_open(floop *loop, socket_ready_fn *on_ready, void *data)
{
    struct socket_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher) {
        fail_no_memory();
        return NULL;
    }
    *watcher = (struct socket_watcher){.loop = loop, .on_ready = on_ready, .data = data};
    watcher->timer = timer_open(loop, on_timeout, watcher);
    if (!watcher->timer) {
        free(watcher);
        return NULL;
    }
    return watcher;
}

void socket_watcher_close(struct socket_watcher *watcher)
{
    if (!watcher)
        return;
    for (size_t fd = 0; fd < watcher->capacity; fd++)
        floop_cancel(watcher->loop, watcher->watches[fd]);
    timer_close(watcher->timer);
    free(watcher->watches);
    free(watcher);
}
