/* What the code in this folder needs from each system that it runs on. */
#ifndef SCHEDULER_PLATFORM_LIBUV_SYSTEM_H
#define SCHEDULER_PLATFORM_LIBUV_SYSTEM_H

#include <stdbool.h>

#include <uv.h>

#include <frameloop/error.h>

#include "scheduler/base/nanos.h"
#include "scheduler/platform/process.h"

/* Makes sure that a libuv loop can be opened safely. Returns 0 or an error code. */
int system_prepare_for_libuv(void);

/* Has `in_child` run in the child of every later fork, if the system has such a thing. */
void system_on_fork(void (*in_child)(void));

/* The size of a pool thread's stack: the main thread's, and at least 8 MiB. */
size_t thread_stack_size(void);

/* Lets the calling thread end without being joined. */
void thread_detach(void);

/* Between these two, the process's signals go to other threads, and a failed write raises none. */
void thread_mute_signals(void);
void thread_unmute_signals(void);

/* Wakes a libuv loop at a time of system_time. libuv's own timers count whole milliseconds. */
struct alarm;

/* Returns 0 or an error code. An alarm is freed once its libuv loop has closed. */
int alarm_open(struct alarm **opened);
int alarm_attach(struct alarm *alarm, uv_loop_t *uv);
void alarm_free(struct alarm *alarm);

/* The alarm's handle. It is always active and referenced, so that libuv sleeps even if it has
 * nothing else to wait for. */
uv_handle_t *alarm_handle(struct alarm *alarm);

/* Sets the alarm, or turns it off with NEVER. Once it rings, it goes on ringing until it is set to
 * another time. */
void alarm_set(struct alarm *alarm, nanos time);

/* Called when libuv is about to sleep. A system on which libuv would miss window messages, if
 * `expects_input` is set, sleeps here in its place and returns true. */
bool system_sleep(struct alarm *alarm, bool expects_input);

/* Called before libuv runs. It stops any other thread that takes from libuv's queue. */
void system_take_back_loop(struct alarm *alarm);

/* Which of the events that libuv reports still hold. On Windows its news may be a look old. */
unsigned system_confirm_events(floop_descriptor fd, unsigned events);

/* A set of watched descriptors, of which each look takes only a few. libuv takes all that are ready
 * in its own set, and asks the kernel again up to 48 times if they are many. Events are those of
 * descriptor_watch.h. */
struct crowd;
struct crowd_news {
    floop_descriptor fd;
    unsigned events;
};
typedef void crowd_fn(uv_loop_t *uv, const struct crowd_news *news, int count);

/* Returns NULL if none can be made. A crowd is freed once its libuv loop has closed. */
struct crowd *crowd_open(uv_loop_t *uv, crowd_fn *fn);
void crowd_free(struct crowd *crowd);

/* Changes what `fd` is watched for, where 0 means that it is not in the set. Returns false if it
 * fails. */
bool crowd_set(struct crowd *crowd, floop_descriptor fd, unsigned before, unsigned events);

/* These guard the list of signal catchers, also against a handler. */
void signals_lock(void);
void signals_unlock(void);

/* Has the signal call signal_arrived, and then do what it did before. The lock is held. The first
 * returns 0 or an error code. */
int signal_hook(int number);
void signal_unhook(int number);

/* This folder defines this one. It takes the lock, and returns false if nothing catches the signal.
 */
bool signal_arrived(int number);

/* Between these two, a broken pipe gives this thread EPIPE and a file at its size limit EFBIG,
 * whatever the program does about SIGPIPE and SIGXFSZ. sigpipe_block returns whether both were
 * blocked already, for sigpipe_unblock, which leaves errno as it is. */
bool sigpipe_block(void);
void sigpipe_unblock(bool was_blocked);

#endif
