#include "scheduler/platform/linux/alarm.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

int alarm_open(struct alarm *alarm)
{
    alarm->set_for = NEVER;
    alarm->fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return alarm->fd < 0 ? -errno : 0;
}

void alarm_close(struct alarm *alarm)
{
    close(alarm->fd);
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
