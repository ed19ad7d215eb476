/* libuv's own pool is not used. It aborts if it cannot start a thread, makes exit wait for every
 * task, and lets a few slow tasks hold up all the others. */
#include "scheduler/platform/thread_pool.h"

#include <stdlib.h>

#include "scheduler/platform/libuv/uv_poller.h"

enum {
    USUAL_POOL_SIZE = 4, /* These two are libuv's bounds for UV_THREADPOOL_SIZE. */
    LARGEST_POOL_SIZE = 1024,
    FILE_THREADS = 8,
    LOOKUP_THREADS = 32,
    MOST_DONE_IN_A_LOOK = 256,
    SPARE_LOOKUP_THREADS = 96 /* This many abandoned look-ups do not count against the others. */
};

struct pool_client {
    struct poller *poller;
    struct waker *waker;
    waker_fn *on_wake;
    void *data;
    /* The pool's lock guards the rest. */
    struct list link;     /* in pool.waiting_clients */
    struct list finished; /* tasks whose `done` has yet to run */
    size_t unfinished;    /* the tasks that pool_client_drain waits for */
};

/* A worker lives on its own thread's stack. */
struct worker {
    struct list link; /* in pool.idle */
    uv_thread_t thread;
    uv_cond_t called;
    bool is_idle;
    struct pool_task *task; /* It is NULL for a worker that is called to end. */
};

static struct pool {
    uv_mutex_t lock;
    uv_cond_t drained;
    struct list idle;            /* The worker that ran last comes first, as its cache is warm. */
    struct list waiting_clients; /* those that have been told POOL_TRY_LATER */
    unsigned clients;
    unsigned threads;
    unsigned abandoned; /* look-ups that are still running */
    struct {
        struct list queue;
        unsigned running;
    } kinds[POOL_KINDS];
} pool;

/* How many tasks of each kind may run at once. The lock guards this too. */
static unsigned allowed[POOL_KINDS];

static struct pool_task *task_of(struct list *link)
{
    return link ? CONTAINER_OF(link, struct pool_task, link) : NULL;
}

/* Scheduling. All of this runs under the lock. */

static bool has_room(enum pool_kind kind)
{
    const unsigned spared =
        pool.abandoned < SPARE_LOOKUP_THREADS ? pool.abandoned : SPARE_LOOKUP_THREADS;
    return pool.kinds[kind].running - (kind == POOL_LOOKUPS ? spared : 0) < allowed[kind];
}

static struct pool_task *next_in_queue(enum pool_kind kind)
{
    const struct list *queue = &pool.kinds[kind].queue;
    return list_is_empty(queue) || !has_room(kind) ? NULL : task_of(queue->next);
}

static void mark_running(struct pool_task *task)
{
    list_remove(&task->link);
    task->state = POOL_TASK_RUNNING;
    pool.kinds[task->kind].running++;
}

static void hand_back(struct pool_task *task)
{
    struct pool_client *client = task->client;
    task->state = POOL_TASK_FINISHED;
    if (list_is_empty(&client->finished))
        waker_wake(client->waker);
    list_append(&client->finished, &task->link);
    if (task->kind != POOL_LOOKUPS && --client->unfinished == 0)
        uv_cond_broadcast(&pool.drained);
}

/* Every waiting loop is woken, since the first in line may be one that is not running. */
static void offer_room_for_work(void)
{
    for (struct list *link; has_room(POOL_WORK) && (link = list_pop(&pool.waiting_clients));)
        waker_wake(CONTAINER_OF(link, struct pool_client, link)->waker);
}

/* The pool's threads. They hold the lock except while they run a task or sleep. */

/* Returns false if the task had been abandoned. */
static bool run_task(struct pool_task *task)
{
    const enum pool_kind kind = task->kind;
    if (task->client) {
        uv_mutex_unlock(&pool.lock);
        /* The program's code may raise a signal, or start a process that inherits the mask. */
        if (kind == POOL_WORK)
            thread_unmute_signals();
        task->work(task);
        if (kind == POOL_WORK)
            thread_mute_signals();
        uv_mutex_lock(&pool.lock);
    }
    pool.kinds[kind].running--;
    const bool is_wanted = task->client != NULL;
    if (is_wanted) {
        hand_back(task);
    } else {
        pool.abandoned--;
        task->done(task);
    }
    offer_room_for_work();
    return is_wanted;
}

/* Returns NULL if the thread is to end. The kinds take turns, in case threads are short. */
static struct pool_task *wait_for_task(struct worker *worker, enum pool_kind last, bool is_spare)
{
    for (unsigned step = 1; step <= POOL_KINDS; step++) {
        struct pool_task *task = next_in_queue((last + step) % POOL_KINDS);
        if (task) {
            mark_running(task);
            return task;
        }
    }
    if (is_spare || pool.clients == 0) {
        /* An abandoned look-up's thread is beyond the allowance, and may outlive every loop. */
        pool.threads--;
        thread_detach();
        return NULL;
    }
    worker->is_idle = true;
    list_prepend(&pool.idle, &worker->link);
    while (worker->is_idle)
        uv_cond_wait(&worker->called, &pool.lock);
    return worker->task;
}

static void serve(void *first_task)
{
    thread_mute_signals();
    struct worker worker = {.thread = uv_thread_self()};
    uv_cond_init(&worker.called);
    uv_mutex_lock(&pool.lock);
    for (struct pool_task *task = first_task; task;) {
        const enum pool_kind kind = task->kind;
        const bool was_wanted = run_task(task);
        task = wait_for_task(&worker, kind, !was_wanted);
    }
    uv_mutex_unlock(&pool.lock);
    uv_cond_destroy(&worker.called);
}

/* Finding a thread, under the lock. */

static uv_thread_t call_idle_worker(struct pool_task *task)
{
    struct worker *worker = CONTAINER_OF(list_pop(&pool.idle), struct worker, link);
    worker->task = task;
    worker->is_idle = false;
    uv_cond_signal(&worker->called);
    return worker->thread;
}

static int give_thread(struct pool_task *task)
{
    if (list_is_empty(&pool.idle)) {
        const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, thread_stack_size()};
        uv_thread_t thread;
        const int error = uv_thread_create_ex(&thread, &options, serve, task);
        if (error)
            return error_from_libuv(error);
        pool.threads++;
    } else {
        call_idle_worker(task);
    }
    mark_running(task);
    return 0;
}

static int start_queued(enum pool_kind kind)
{
    int error = 0;
    for (struct pool_task *task; !error && (task = next_in_queue(kind));)
        error = give_thread(task);
    return error;
}

static int start_work(struct pool_task *task)
{
    const int error = has_room(POOL_WORK) ? give_thread(task) : POOL_TRY_LATER;
    if (!error || pool.threads == 0)
        return error;
    list_remove(&task->client->link);
    list_append(&pool.waiting_clients, &task->client->link);
    return POOL_TRY_LATER;
}

static int start_or_queue(struct pool_task *task)
{
    list_append(&pool.kinds[task->kind].queue, &task->link);
    const int error = start_queued(task->kind);
    /* The task can wait for any thread but one that runs work, which need never end. */
    if (!error || pool.threads > pool.kinds[POOL_WORK].running)
        return 0;
    list_remove(&task->link);
    return error;
}

/* Tasks */

int pool_task_start(struct pool_client *client, struct pool_task *task)
{
    task->client = client;
    task->state = POOL_TASK_QUEUED;
    list_init(&task->link);
    uv_mutex_lock(&pool.lock);
    const int status = task->kind == POOL_WORK ? start_work(task) : start_or_queue(task);
    if (status == 0) {
        client->unfinished += task->kind != POOL_LOOKUPS;
        client->poller->pool_tasks++;
    }
    uv_mutex_unlock(&pool.lock);
    return status;
}

void pool_task_cancel(struct pool_task *task)
{
    uv_mutex_lock(&pool.lock);
    if (task->state == POOL_TASK_QUEUED) {
        list_remove(&task->link);
        hand_back(task);
    }
    uv_mutex_unlock(&pool.lock);
}

void pool_task_abandon(struct pool_task *task, pool_task_fn *discard)
{
    struct pool_client *client = task->client;
    client->poller->pool_tasks--;
    uv_mutex_lock(&pool.lock);
    const bool is_running = task->state == POOL_TASK_RUNNING;
    list_remove(&task->link);
    task->client = NULL;
    task->done = discard;
    pool.abandoned += is_running;
    uv_mutex_unlock(&pool.lock);
    /* The next look-up starts only at the wake, since the same abort may be about to reach it. */
    if (is_running)
        waker_wake(client->waker);
    else
        discard(task);
}

/* Clients */

/* A forked child has none of the threads, so it starts afresh too. No call here allocates, so none
 * fails. */
static void reset_pool(void)
{
    pool = (struct pool){.clients = pool.clients};
    uv_mutex_init(&pool.lock);
    uv_cond_init(&pool.drained);
    list_init(&pool.idle);
    list_init(&pool.waiting_clients);
    for (int kind = 0; kind < POOL_KINDS; kind++)
        list_init(&pool.kinds[kind].queue);
}

static void set_up_pool(void)
{
    reset_pool();
    system_on_fork(reset_pool);
}

static void set_allowances(void)
{
    const char *setting = getenv("UV_THREADPOOL_SIZE");
    unsigned size = setting ? (unsigned)strtol(setting, NULL, 10) : USUAL_POOL_SIZE;
    if (size > LARGEST_POOL_SIZE)
        size = LARGEST_POOL_SIZE;
    allowed[POOL_WORK] = size > 1 ? size - 1 : 1;
    allowed[POOL_READS] = size > FILE_THREADS ? size : FILE_THREADS;
    allowed[POOL_WRITES] = allowed[POOL_READS];
    allowed[POOL_FREES] = 1;
    allowed[POOL_LOOKUPS] = size > LOOKUP_THREADS ? size : LOOKUP_THREADS;
}

static void run_done_functions(struct pool_client *client, size_t most)
{
    struct list batch;
    list_init(&batch);
    uv_mutex_lock(&pool.lock);
    for (; most > 0 && !list_is_empty(&client->finished); most--)
        list_append(&batch, list_pop(&client->finished));
    if (!list_is_empty(&client->finished))
        waker_wake(client->waker);
    start_queued(POOL_LOOKUPS);
    uv_mutex_unlock(&pool.lock);
    for (struct pool_task *task; (task = task_of(list_pop(&batch)));) {
        client->poller->pool_tasks--;
        task->done(task);
    }
}

static void on_client_wake(void *self)
{
    struct pool_client *client = self;
    run_done_functions(client, MOST_DONE_IN_A_LOOK);
    client->on_wake(client->data);
}

struct pool_client *pool_client_open(struct poller *poller, waker_fn *on_wake, void *data)
{
    struct pool_client *client = malloc(sizeof *client);
    struct waker *waker = client ? waker_open(poller, on_client_wake, client) : NULL;
    if (!waker) {
        free(client);
        return NULL;
    }
    *client = (struct pool_client){poller, waker, on_wake, .data = data};
    list_init(&client->link);
    list_init(&client->finished);

    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, set_up_pool);
    uv_mutex_lock(&pool.lock);
    if (!allowed[POOL_WORK])
        set_allowances();
    pool.clients++;
    uv_mutex_unlock(&pool.lock);
    return client;
}

void pool_client_wake(struct pool_client *client)
{
    waker_wake(client->waker);
}

void pool_client_drain(struct pool_client *client)
{
    uv_mutex_lock(&pool.lock);
    list_remove(&client->link);
    while (client->unfinished > 0)
        uv_cond_wait(&pool.drained, &pool.lock);
    uv_mutex_unlock(&pool.lock);
    run_done_functions(client, SIZE_MAX);
}

void pool_client_free(struct pool_client *client)
{
    waker_free(client->waker);
    free(client);
    uv_mutex_lock(&pool.lock);
    pool.clients--;
    start_queued(POOL_LOOKUPS); /* Other loops may have the room of those that it abandoned. */
    while (pool.clients == 0 && !list_is_empty(&pool.idle)) {
        uv_thread_t thread = call_idle_worker(NULL);
        pool.threads--;
        uv_mutex_unlock(&pool.lock);
        uv_thread_join(&thread);
        uv_mutex_lock(&pool.lock);
    }
    uv_mutex_unlock(&pool.lock);
}
