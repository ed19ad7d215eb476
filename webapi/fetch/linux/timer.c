/* A timerfd. Unlike a timer of libuv's, it also wakes a host whose loop is in virtual time. */
#include "webapi/fetch/libcurl/timer.h"

#include <stdlib.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/no_memory.h"

struct timer {
    floop *loop;
    timer_fn *fn;
    void *data;
    int fd;
    floop_id watch;
};

void timer_set(struct timer *timer, long ms)
{
    struct itimerspec when = {0};
    if (ms >= 0) {
        when.it_value.tv_sec = ms / 1000;
        /* The extra nanosecond is there because a time of zero would disarm the timer. */
        when.it_value.tv_nsec = (ms % 1000 * 1000000) + 1;
    }
    timerfd_settime(timer->fd, 0, &when, NULL);
}

/* Users see this function's name in traces and reports. */
static void fetch_io(floop *loop, int fd, unsigned events, void *data)
{
    (void)loop;
    (void)fd;
    (void)events;
    struct timer *timer = data;
    timer_set(timer, -1);
    timer->fn(timer->data);
}

struct timer *timer_open(floop *loop, timer_fn *fn, void *data)
{
    struct timer *timer = malloc(sizeof *timer);
    if (!timer) {
        fail_no_memory();
        return NULL;
    }
    const int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (fd < 0) {
        const int error = -errno;
        floop_fail(error, "%s", floop_strerror(error));
        free(timer);
        return NULL;
    }
    *timer = (struct timer){.loop = loop, .fn = fn, .data = data, .fd = fd};
    timer->watch = floop_watch(loop, fd, FLOOP_READABLE, fetch_io, timer);
    if (floop_keep_alive(loop, timer->watch, false) < 0) {
        timer_close(timer);
        return NULL;
    }
    return timer;
}

void timer_close(struct timer *timer)
{
    floop_cancel(timer->loop, timer->watch);
    close(timer->fd);
    free(timer);
}
