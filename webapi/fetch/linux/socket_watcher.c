/* Sockets are watched with floop_watch, and so is a timerfd that stands for the timeout. */
#include "webapi/fetch/socket_watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

struct socket_watcher {
    floop *loop;
    socket_ready_fn *on_ready;
    void *data;
    int timer;
    floop_id *watches; /* Indexed by descriptor. One that is not watched has 0. */
    size_t capacity;
};

void socket_watcher_set_timeout(struct socket_watcher *watcher, long ms)
{
    struct itimerspec when = {0};
    if (ms >= 0) {
        when.it_value.tv_sec = ms / 1000;
        /* The extra nanosecond is there because a time of zero would disarm the timer. */
        when.it_value.tv_nsec = (ms % 1000 * 1000000) + 1;
    }
    timerfd_settime(watcher->timer, 0, &when, NULL);
}

/* Users see this function's name in traces and reports. */
static void fetch_io(floop *loop, int fd, unsigned events, void *data)
{
    (void)loop;
    struct socket_watcher *watcher = data;
    if (fd == watcher->timer) {
        socket_watcher_set_timeout(watcher, -1);
        watcher->on_ready(watcher->data, CURL_SOCKET_TIMEOUT, 0);
    } else {
        watcher->on_ready(watcher->data, fd, events);
    }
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
        return floop_fail(FLOOP_ENOMEM, "no memory");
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
        floop_fail(FLOOP_ENOMEM, "no memory");
        return NULL;
    }
    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (timer < 0) {
        const int error = -errno;
        floop_fail(error, "%s", floop_strerror(error));
        free(watcher);
        return NULL;
    }
    *watcher =
        (struct socket_watcher){.loop = loop, .on_ready = on_ready, .data = data, .timer = timer};
    if (socket_watcher_watch(watcher, timer, FLOOP_READABLE) < 0) {
        socket_watcher_close(watcher);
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
    close(watcher->timer);
    free(watcher->watches);
    free(watcher);
}
