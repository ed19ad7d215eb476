/* Freeing large blocks on the pool. The system takes about 0.1 ms to take back each megabyte. */
#include <stdlib.h>

#include "scheduler/platform/thread_pool.h"
#include "scheduler/queues/leftovers.h"
#include "scheduler/seams/io.h"

#define SLICE_SIZE ((size_t)2 << 20)

enum {
    /* If the pool is this many blocks of the same size behind, the caller frees its own. */
    MOST_BEHIND = 16,
    COST_OF_HANDING_OVER = 500,
    BYTES_PER_COST = 1024
};

struct large_frees {
    struct pool_client *client;
    size_t waiting_bytes;
};

struct large_free {
    struct pool_task task;
    struct large_frees *owner;
    void *block;
    size_t size;
};

/* While Linux takes pages back, no other thread can map any. So the block shrinks by slices. */
static void shrink_and_free(struct pool_task *task)
{
    const struct large_free *job = CONTAINER_OF(task, struct large_free, task);
    void *block = job->block;
    for (size_t left = job->size; left > 2 * SLICE_SIZE;) {
        const uintptr_t address = (uintptr_t)block;
        left -= SLICE_SIZE;
        void *smaller = realloc(block, left);
        if (smaller)
            block = smaller;
        /* This allocator copies, so going on would take quadratic time. */
        if ((uintptr_t)smaller != address)
            break;
    }
    free(block);
}

static void forget(struct pool_task *task)
{
    struct large_free *job = CONTAINER_OF(task, struct large_free, task);
    job->owner->waiting_bytes -= job->size;
    free(job);
}

static void ignore_wake(void *state)
{
    (void)state;
}

static bool open_client(floop *loop, void *state)
{
    struct large_frees *frees = state;
    frees->client = pool_client_open(io_poller(loop), ignore_wake, frees);
    return frees->client;
}

static void drain_client(floop *loop, void *state)
{
    (void)loop;
    pool_client_drain(((struct large_frees *)state)->client);
}

static void free_client(floop *loop, void *state)
{
    (void)loop;
    pool_client_free(((struct large_frees *)state)->client);
}

static bool is_worth_handing_over(size_t size)
{
#ifdef __wasm__
    /* Memory never goes back to the browser, so every free is quick. */
    return false;
#else
    return size >= 2 * SLICE_SIZE;
#endif
}

static bool hand_over(floop *loop, void *block, size_t size)
{
    static const struct local_type type = {sizeof(struct large_frees), open_client, drain_client,
                                           free_client};
    struct large_frees *frees = loop ? local_get(loop, &type) : NULL;
    if (!frees || frees->waiting_bytes / MOST_BEHIND >= size)
        return false;
    struct large_free *job = malloc(sizeof *job);
    if (!job)
        return false;
    *job = (struct large_free){
        {.kind = POOL_FREES, .work = shrink_and_free, .done = forget}, frees, block, size};
    if (pool_task_start(frees->client, &job->task)) {
        free(job);
        return false;
    }
    frees->waiting_bytes += size;
    return true;
}

size_t free_large(void *block, size_t size)
{
    if (UNLIKELY(is_worth_handing_over(size)) && hand_over(leftovers_taker(), block, size))
        return COST_OF_HANDING_OVER;
    free(block);
    return size / BYTES_PER_COST;
}

void floop_free_large(void *block, size_t size)
{
    if (block)
        free_large(block, size);
}
