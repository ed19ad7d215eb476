/* A pool with no threads. Each look or sleep of the poller does the work of one task. */
#include "scheduler/platform/thread_pool.h"

#include <stdlib.h>

#include "scheduler/platform/threadless/arrivals.h"

struct pool_client {
    struct arrival arrival;
    struct poller *poller;
    waker_fn *on_wake;
    void *data;
    struct list tasks;
};

/* Returns false if there is none. */
static bool run_first_task(struct pool_client *client)
{
    struct list *link = list_pop(&client->tasks);
    if (!link)
        return false;
    struct pool_task *task = CONTAINER_OF(link, struct pool_task, link);
    if (task->state == POOL_TASK_QUEUED)
        task->work(task);
    task->done(task);
    return true;
}

void pool_client_drain(struct pool_client *client)
{
    while (run_first_task(client))
        continue;
}

static void take_turn(struct arrival *arrival)
{
    struct pool_client *client = CONTAINER_OF(arrival, struct pool_client, arrival);
    run_first_task(client);
    client->on_wake(client->data);
    if (!list_is_empty(&client->tasks))
        pool_client_wake(client);
}

struct pool_client *pool_client_open(struct poller *poller, waker_fn *on_wake, void *data)
{
    struct pool_client *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (struct pool_client){
        {.take_in = take_turn, .keeps_alive = true}, poller, on_wake, .data = data};
    list_init(&client->arrival.link);
    list_init(&client->tasks);
    return client;
}

void pool_client_wake(struct pool_client *client)
{
    poller_add_arrival(client->poller, &client->arrival);
}

void pool_client_free(struct pool_client *client)
{
    free(client);
}

int pool_task_start(struct pool_client *client, struct pool_task *task)
{
    task->state = POOL_TASK_QUEUED;
    list_append(&client->tasks, &task->link);
    pool_client_wake(client);
    return 0;
}

void pool_task_cancel(struct pool_task *task)
{
    task->state = POOL_TASK_FINISHED;
}

void pool_task_abandon(struct pool_task *task, pool_task_fn *discard)
{
    list_remove(&task->link);
    discard(task);
}
