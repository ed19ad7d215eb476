/* Shares libuv's pool among the loops of the process, so that their work leaves one thread free. */
#ifndef WEBAPI_IO_WORK_THREADS_H
#define WEBAPI_IO_WORK_THREADS_H

#include <uv.h>

#include "scheduler/base/list.h"

/* One loop's part. */
struct work_threads {
    uv_async_t *wake;
    struct list link; /* among the loops that wait for a thread */
    unsigned taken;
};

void work_threads_init(struct work_threads *threads, uv_async_t *wake);

/* Takes a thread. If there is none, `wake` is sent once it is worth asking again. */
bool work_threads_take(struct work_threads *threads);

/* Gives one back, from any thread. */
void work_threads_give(struct work_threads *threads);

/* Blocks until all are given back. `wake` is not sent after this. */
void work_threads_close(struct work_threads *threads);

#endif
