/* The process's pool of threads, for calls that block. */
#ifndef SCHEDULER_PLATFORM_THREAD_POOL_H
#define SCHEDULER_PLATFORM_THREAD_POOL_H

#include <stddef.h>

#include "scheduler/base/list.h"
#include "scheduler/platform/waker.h"

/* The caller provides a task's memory, so that starting one cannot fail. It takes pool_task_size
 * bytes, aligned as malloc aligns. */
struct pool_task;
size_t pool_task_size(void);

typedef void pool_task_fn(void *data);

/* Runs `work` on a thread of the pool, and then `done` on the loop's thread. The poller is alive
 * until then. */
void pool_task_start(struct poller *poller, struct pool_task *task, pool_task_fn *work,
                     pool_task_fn *done, void *data);

/* Returns true if `work` had not begun, and now never will. `done` runs either way. */
bool pool_task_cancel(struct pool_task *task);

/* One loop's share of the threads that programs' own work may use. All loops together leave one
 * thread free, so that files and look-ups never wait for that work. */
struct thread_share {
    struct waker *waker;
    struct list link; /* in the list of loops that wait for a thread */
    unsigned taken;
};

void thread_share_init(struct thread_share *share, struct waker *waker);

/* Takes a thread. If none is free it returns false, and wakes the waker when one may be. */
bool thread_share_take(struct thread_share *share);

/* Gives a thread back. Any thread may call this. */
void thread_share_give(struct thread_share *share);

/* Blocks until all of the share's threads are given back. The waker is not woken after this. */
void thread_share_close(struct thread_share *share);

#endif
