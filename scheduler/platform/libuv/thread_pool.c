#include "scheduler/platform/thread_pool.h"

#include <stdlib.h>

#include "scheduler/platform/libuv/uv_poller.h"

struct pool_task {
    uv_work_t request;
    pool_task_fn *work;
    pool_task_fn *done;
};

size_t pool_task_size(void)
{
    return sizeof(struct pool_task);
}

static void do_work(uv_work_t *request)
{
    CONTAINER_OF(request, struct pool_task, request)->work(request->data);
}

static void tell_of_end(uv_work_t *request, int status)
{
    (void)status;
    CONTAINER_OF(request, struct pool_task, request)->done(request->data);
}

void pool_task_start(struct poller *poller, struct pool_task *task, pool_task_fn *work,
                     pool_task_fn *done, void *data)
{
    task->work = work;
    task->done = done;
    task->request.data = data;
    uv_queue_work(&poller->uv, &task->request, do_work, tell_of_end);
}

bool pool_task_cancel(struct pool_task *task)
{
    return uv_cancel((uv_req_t *)&task->request) == 0;
}

/* These are libuv's default and greatest pool sizes. It has no call that gives them. */
enum {
    USUAL_POOL_SIZE = 4,
    LARGEST_POOL_SIZE = 1024
};

static uv_mutex_t lock;
static uv_cond_t given;
static struct list waiting = {&waiting, &waiting};
static unsigned allowed, taken;

static unsigned count_allowed(void)
{
    const char *setting = getenv("UV_THREADPOOL_SIZE");
    const unsigned size = setting ? (unsigned)strtol(setting, NULL, 10) : USUAL_POOL_SIZE;
    if (size > LARGEST_POOL_SIZE)
        return LARGEST_POOL_SIZE - 1;
    return size > 1 ? size - 1 : 1;
}

/* Neither of these calls allocates, so neither fails. libuv's own pool relies on that too. */
static void make_lock(void)
{
    uv_mutex_init(&lock);
    uv_cond_init(&given);
}

void thread_share_init(struct thread_share *share, struct waker *waker)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, make_lock);
    *share = (struct thread_share){.waker = waker};
    list_init(&share->link);
}

bool thread_share_take(struct thread_share *share)
{
    uv_mutex_lock(&lock);
    if (!allowed)
        allowed = count_allowed();
    const bool is_free = taken < allowed;
    list_remove(&share->link);
    if (is_free) {
        taken++;
        share->taken++;
    } else {
        list_append(&waiting, &share->link);
    }
    uv_mutex_unlock(&lock);
    return is_free;
}

void thread_share_give(struct thread_share *share)
{
    uv_mutex_lock(&lock);
    taken--;
    share->taken--;
    /* Every waiting loop is woken, since the first in line may be one that is not running. */
    for (struct list *link; (link = list_pop(&waiting));)
        waker_wake(CONTAINER_OF(link, struct thread_share, link)->waker);
    uv_cond_broadcast(&given);
    uv_mutex_unlock(&lock);
}

void thread_share_close(struct thread_share *share)
{
    uv_mutex_lock(&lock);
    list_remove(&share->link);
    while (share->taken > 0)
        uv_cond_wait(&given, &lock);
    uv_mutex_unlock(&lock);
}
