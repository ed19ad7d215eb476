/* A one-shot timer that makes a descriptor readable. libcurl's deadlines are in real time, so the
 * loop's own timers, which may be virtual, cannot serve them. */
#ifndef FETCH_ALARM_H
#define FETCH_ALARM_H

/* Returns the descriptor, which you close, or a negative errno. */
int alarm_open(void);

/* Replaces the deadline, or clears it if `ms` is negative. `fd` is readable once it passes. */
void alarm_set(int fd, long ms);

#endif
