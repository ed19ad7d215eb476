/* A descriptor that becomes readable at a time of the monotonic clock, to the nanosecond. */
#ifndef SCHEDULER_PLATFORM_LINUX_ALARM_H
#define SCHEDULER_PLATFORM_LINUX_ALARM_H

#include "scheduler/base/nanos.h"

struct alarm {
    int fd;
    nanos set_for;
};

/* Returns 0 or a negative errno. */
int alarm_open(struct alarm *alarm);
void alarm_close(struct alarm *alarm);

/* NEVER turns it off. The descriptor stays readable until the alarm is set to another time. */
void alarm_set(struct alarm *alarm, nanos time);

#endif
