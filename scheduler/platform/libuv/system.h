/* What the code in this folder needs from each system that it runs on. */
#ifndef SCHEDULER_PLATFORM_LIBUV_SYSTEM_H
#define SCHEDULER_PLATFORM_LIBUV_SYSTEM_H

#include <stdbool.h>

#include <uv.h>

#include "scheduler/base/nanos.h"

/* Makes sure that a libuv loop can be opened safely. Returns 0 or an error code. */
int system_prepare_for_libuv(void);

/* Wakes a libuv loop at a time of system_time. libuv's own timers count whole milliseconds. */
struct alarm;

/* Returns 0 or an error code. An alarm is freed once its libuv loop has closed. */
int alarm_open(struct alarm **opened);
int alarm_attach(struct alarm *alarm, uv_loop_t *uv);
void alarm_free(struct alarm *alarm);

/* The handle is always active, so that libuv always has something to wait for. */
uv_handle_t *alarm_handle(struct alarm *alarm);

/* NEVER turns the alarm off. Once it rings, it goes on until it is set to another time. */
void alarm_set(struct alarm *alarm, nanos time);

/* Between these two, a broken pipe gives this thread EPIPE, whatever the program does about
 * SIGPIPE. The second takes what the first has returned, and keeps errno. */
bool sigpipe_block(void);
void sigpipe_unblock(bool was_blocked);

#endif
