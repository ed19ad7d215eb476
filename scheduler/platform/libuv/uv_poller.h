/* The poller of every platform that is built on libuv.
 *
 * Our handles leave `data` NULL, since a program may tell its own by that field in uv_walk. */
#ifndef SCHEDULER_PLATFORM_LIBUV_UV_POLLER_H
#define SCHEDULER_PLATFORM_LIBUV_UV_POLLER_H

#include "scheduler/base/list.h"
#include "scheduler/platform/libuv/system.h"
#include "scheduler/platform/poller.h"

/* Where a poller's descriptor watches wait: the first few in libuv, and the rest in the crowd. */
struct watch_places {
    size_t in_libuv;
    struct crowd *crowd;
    struct descriptor_watch **in_crowd; /* by descriptor, as the crowd may tell of a stale one */
    size_t room;
    uv_timer_t rounds; /* It is made with the crowd, and runs while a watch is stranded. */
};

struct poller {
    uv_loop_t uv;
    struct alarm *alarm;
    uv_prepare_t bedtime;
    poller_bedtime_fn *at_bedtime; /* It is NULL outside poller_sleep. */
    void *bedtime_data;
    bool expects_input;
    struct watch_places watches;
    size_t writers;    /* how many channels wait to write */
    size_t pool_tasks; /* how many tasks of the thread pool keep the poller alive */
};

static inline struct poller *poller_of_handle(const uv_handle_t *handle)
{
    return CONTAINER_OF(handle->loop, struct poller, uv);
}

/* Opens a libuv loop, and returns 0 or an error code. Closing one closes its handles too. */
int libuv_open(uv_loop_t *uv);
void libuv_close(uv_loop_t *uv);

/* A uv_close_cb for a handle that is the first member of a block from malloc. */
void free_handle(uv_handle_t *handle);

#endif
