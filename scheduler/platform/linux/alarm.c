/* The alarm is a timerfd, which is exact to the nanosecond. */
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "scheduler/platform/libuv/system.h"

struct alarm {
    uv_poll_t watch;
    int fd;
    nanos set_for;
};

int alarm_open(struct alarm **opened)
{
    struct alarm *alarm = calloc(1, sizeof *alarm);
    if (!alarm)
        return -ENOMEM;
    alarm->set_for = NEVER;
    alarm->fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (alarm->fd < 0) {
        const int error = -errno;
        free(alarm);
        return error;
    }
    *opened = alarm;
    return 0;
}

/* Waking libuv is all that the alarm has to do. */
static void ignore_ring(uv_poll_t *watch, int status, int events)
{
    (void)watch;
    (void)status;
    (void)events;
}

int alarm_attach(struct alarm *alarm, uv_loop_t *uv)
{
    const int error = uv_poll_init(uv, &alarm->watch, alarm->fd);
    return error ? error : uv_poll_start(&alarm->watch, UV_READABLE, ignore_ring);
}

void alarm_free(struct alarm *alarm)
{
    close(alarm->fd);
    free(alarm);
}

uv_handle_t *alarm_handle(struct alarm *alarm)
{
    return (uv_handle_t *)&alarm->watch;
}

void alarm_set(struct alarm *alarm, nanos time)
{
    if (time == alarm->set_for)
        return;
    struct itimerspec setting = {0};
    if (time != NEVER)
        setting.it_value = (struct timespec){time / SECOND, time % SECOND};
    timerfd_settime(alarm->fd, TFD_TIMER_ABSTIME, &setting, NULL);
    alarm->set_for = time;
}
