/* The fake's pool has no threads. A task does its work in the poller's next look or sleep. */
#include "scheduler/platform/thread_pool.h"

#include "tests/platform/fake_system.h"

struct pool_task {
    struct arrival arrival;
    pool_task_fn *work; /* It is NULL once the work has begun, or is cancelled. */
    pool_task_fn *done;
    void *data;
};

size_t pool_task_size(void)
{
    return sizeof(struct pool_task);
}

static void run_task(struct arrival *arrival)
{
    struct pool_task *task = CONTAINER_OF(arrival, struct pool_task, arrival);
    pool_task_fn *work = task->work;
    task->work = NULL;
    if (work)
        work(task->data);
    task->done(task->data);
}

void pool_task_start(struct poller *poller, struct pool_task *task, pool_task_fn *work,
                     pool_task_fn *done, void *data)
{
    *task = (struct pool_task){{.take_in = run_task, .keeps_alive = true}, work, done, data};
    list_init(&task->arrival.link);
    poller_add_arrival(poller, &task->arrival);
}

bool pool_task_cancel(struct pool_task *task)
{
    const bool had_not_begun = task->work;
    task->work = NULL;
    return had_not_begun;
}

void thread_share_init(struct thread_share *share, struct waker *waker)
{
    *share = (struct thread_share){.waker = waker};
}

bool thread_share_take(struct thread_share *share)
{
    share->taken++;
    return true;
}

void thread_share_give(struct thread_share *share)
{
    share->taken--;
}

void thread_share_close(struct thread_share *share)
{
    if (share->taken > 0)
        fake_give_up("the loop waits for pool work that it has not cancelled");
}
