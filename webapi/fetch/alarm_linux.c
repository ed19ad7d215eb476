#include "alarm.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <time.h>

int alarm_open(void)
{
    const int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

void alarm_set(int fd, long ms)
{
    struct itimerspec when = {0};
    if (ms >= 0) {
        when.it_value.tv_sec = ms / 1000;
        when.it_value.tv_nsec = (ms % 1000 * 1000000) + 1; /* a time of zero would disarm it */
    }
    timerfd_settime(fd, 0, &when, NULL);
}
