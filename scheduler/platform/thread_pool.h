/* The process's pool of threads, for calls that block.
 *
 * Threads start when they are needed, and end with the pool's last client. Nothing waits for them
 * when the process exits. */
#ifndef SCHEDULER_PLATFORM_THREAD_POOL_H
#define SCHEDULER_PLATFORM_THREAD_POOL_H

#include "scheduler/base/list.h"
#include "scheduler/platform/waker.h"

/* Each kind has its own allowance of threads, so slow tasks hold up only their own kind. */
enum pool_kind {
    POOL_READS,
    POOL_WRITES,
    POOL_WORK, /* the program's own code */
    POOL_LOOKUPS,
    POOL_FREES,
    POOL_KINDS
};

/* One loop's use of the pool. */
struct pool_client;

/* `on_wake` runs on the loop's thread after pool_client_wake, and when work that was told to wait
 * may try again. Returns NULL with no memory. */
struct pool_client *pool_client_open(struct poller *poller, waker_fn *on_wake, void *data);

/* A running task may call this. */
void pool_client_wake(struct pool_client *client);

/* Blocks until all of the client's tasks but its look-ups are done, and runs their `done`. The
 * look-ups must be abandoned before the poller closes. */
void pool_client_drain(struct pool_client *client);

/* Frees a client that has no tasks, once its poller has closed. */
void pool_client_free(struct pool_client *client);

struct pool_task;
typedef void pool_task_fn(struct pool_task *task);

/* The caller provides a task's memory, and fills in the first three fields. */
struct pool_task {
    enum pool_kind kind;
    pool_task_fn *work; /* It runs on a thread of the pool. */
    pool_task_fn *done; /* It runs afterwards, on the loop's thread. */

    struct pool_client *client; /* It is NULL once the task is abandoned. */
    struct list link;
    enum {
        POOL_TASK_QUEUED,
        POOL_TASK_RUNNING,
        POOL_TASK_FINISHED
    } state;
};

enum {
    POOL_TRY_LATER = 1
};

/* Starts a task, or queues it behind others of its kind. The poller is alive until `done` has run.
 * Returns 0, or an error code if there is no thread to wait for and none can be started.
 *
 * POOL_WORK is never queued, so that an abort cannot race with the next work's start. It gets
 * POOL_TRY_LATER instead, and the client is woken when a thread may be free. */
int pool_task_start(struct pool_client *client, struct pool_task *task);

/* Skips `work` if the task is still queued. `done` runs either way. */
void pool_task_cancel(struct pool_task *task);

/* Parts a look-up from its loop. `discard` runs in place of `done`: at once, or on the pool's
 * thread when `work` returns, which may be after the loop has gone. */
void pool_task_abandon(struct pool_task *task, pool_task_fn *discard);

#endif
