#include "webapi/io/pool_job.h"

#include "scheduler/seams/calls.h"
#include "scheduler/seams/io.h"

#define NO_THREAD "%s: cannot start a thread: %s"

/* One loop's jobs, by lane: those that wait their turn, and those that the pool has. */
struct pool_lanes {
    floop *loop;
    struct pool_client *client;
    bool is_stopped;
    size_t in_flight;
    struct list in_line[LANE_COUNT];
    struct list on_pool[LANE_COUNT];
};

static struct pool_job *job_of_link(struct list *link)
{
    return CONTAINER_OF(link, struct pool_job, link);
}

static void run_on_pool(struct pool_task *task)
{
    struct pool_job *job = CONTAINER_OF(task, struct pool_job, task);
    if (!job->stopped)
        job->type->work(job);
}

static void free_job(struct pool_job *job)
{
    if (job->type->clean_up)
        job->type->clean_up(job);
    result_discard(job->outcome);
    pool_leave(job->pool);
    request_free(&job->request);
}

static void return_to_loop(struct pool_job *job)
{
    list_remove(&job->link);
    job->state = JOB_ON_LOOP;
    clock_let_go(job->request.loop);
    request_ready(&job->request, IO_POLL);
}

/* The system gives EAGAIN for either shortage, and that code's usual text names neither. */
static const char *why_no_thread(int error)
{
    return error == -EAGAIN ? "too many threads, or no memory for a stack" : floop_strerror(error);
}

static void refuse_job(struct pool_job *job, int error)
{
    result_discard(job->outcome);
    job->outcome = floop_error(error, NO_THREAD, job->request.call, why_no_thread(error));
    job->stopped = true;
    return_to_loop(job);
}

static void advance_lane(struct pool_lanes *pool, enum pool_lane lane)
{
    while (!list_is_empty(&pool->in_line[lane]) &&
           (lane != LANE_WRITES || list_is_empty(&pool->on_pool[lane]))) {
        struct pool_job *job = job_of_link(pool->in_line[lane].next);
        const int status = pool_task_start(pool->client, &job->task);
        if (status == POOL_TRY_LATER)
            return;
        if (status) {
            refuse_job(job, status);
            continue;
        }
        list_remove(&job->link);
        list_append(&pool->on_pool[lane], &job->link);
        job->state = JOB_ON_POOL;
    }
}

static void on_step_done(struct pool_task *task)
{
    struct pool_job *job = CONTAINER_OF(task, struct pool_job, task);
    return_to_loop(job);
    advance_lane(job->pool, job->type->lane);
    if (!job->request.id)
        free_job(job);
}

static void on_wake(void *self)
{
    struct pool_lanes *pool = self;
    LIST_FOR_EACH (link, &pool->on_pool[LANE_WORK]) {
        if (atomic_exchange(&job_of_link(link)->nudged, false))
            request_ready(&job_of_link(link)->request, IO_POLL);
    }
    advance_lane(pool, LANE_WORK);
}

static void stop_job(struct request *request)
{
    struct pool_job *job = CONTAINER_OF(request, struct pool_job, request);
    if (atomic_exchange(&job->stopped, true))
        return;
    /* The job's last task must run. But a job that is waiting on a promise of the program's has
     * made its id weak, so the id has to keep the loop alive again. */
    if (request->id)
        floop_keep_alive(request->loop, request->id, true);
    if (job->state == JOB_IN_LINE)
        return_to_loop(job);
    else if (job->state == JOB_ON_LOOP)
        request_ready(request, IO_POLL);
    else
        pool_task_cancel(&job->task);
}

static void resume_job(struct request *request)
{
    struct pool_job *job = CONTAINER_OF(request, struct pool_job, request);
    if (job->type->resume && !job->stopped)
        job->type->resume(job);
    else if (job->state == JOB_ON_LOOP)
        pool_job_finish(job);
}

static void end_job(struct request *request)
{
    struct pool_job *job = CONTAINER_OF(request, struct pool_job, request);
    if (job->state != JOB_ON_LOOP)
        stop_job(request);
    if (job->state == JOB_ON_LOOP)
        free_job(job);
}

static bool start_pool(floop *loop, void *state)
{
    struct pool_lanes *pool = state;
    pool->loop = loop;
    pool->client = pool_client_open(io_poller(loop), on_wake, pool);
    if (!pool->client)
        return false;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        list_init(&pool->in_line[lane]);
        list_init(&pool->on_pool[lane]);
    }
    return true;
}

/* Stops every job, and waits for those that are running. */
static void stop_pool(floop *loop, void *state)
{
    (void)loop;
    struct pool_lanes *pool = state;
    pool->is_stopped = true;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        while (!list_is_empty(&pool->in_line[lane]))
            stop_job(&job_of_link(pool->in_line[lane].next)->request);
        LIST_FOR_EACH (link, &pool->on_pool[lane])
            stop_job(&job_of_link(link)->request);
    }
    pool_client_drain(pool->client);
}

static void free_pool(floop *loop, void *state)
{
    (void)loop;
    const struct pool_lanes *pool = state;
    pool_client_free(pool->client);
}

struct pool_lanes *pool_of(floop *loop)
{
    static const struct local_type type = {sizeof(struct pool_lanes), start_pool, stop_pool,
                                           free_pool};
    return local_get(loop, &type);
}

struct pool_lanes *pool_enter(floop *loop, const char *call)
{
    struct pool_lanes *pool = pool_of(loop);
    if (!pool) {
        fail_no_memory(call);
        return NULL;
    }
    if (pool->in_flight >= limit_of(loop, FLOOP_LIMIT_POOL_QUEUE)) {
        fail_limit(loop, FLOOP_LIMIT_POOL_QUEUE, call);
        return NULL;
    }
    pool->in_flight++;
    return pool;
}

void pool_leave(struct pool_lanes *pool)
{
    pool->in_flight--;
}

int pool_start(struct pool_lanes *pool, struct pool_task *task, const char *call)
{
    const int error = pool_task_start(pool->client, task);
    return error ? floop_fail(error, NO_THREAD, call, why_no_thread(error)) : 0;
}

void *pool_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     floop_signal *signal, floop_promise **promise, const char *call)
{
    static const struct request_type request_type = {resume_job, stop_job, end_job};
    static const enum pool_kind kinds[LANE_COUNT] = {
        [LANE_READS] = POOL_READS, [LANE_WRITES] = POOL_WRITES, [LANE_WORK] = POOL_WORK};
    struct pool_lanes *pool = pool_enter(loop, call);
    if (!pool) {
        *promise = promise_refused(loop, call);
        return NULL;
    }
    struct pool_job *job = request_begin(loop, &request_type, size, signal, promise, call);
    if (!job) {
        pool_leave(pool);
        return NULL;
    }
    job->type = type;
    job->pool = pool;
    job->task = (struct pool_task){kinds[type->lane], run_on_pool, .done = on_step_done};
    return job;
}

void pool_job_submit(struct pool_job *job)
{
    if (job->stopped || !job->request.id || job->pool->is_stopped)
        return;
    clock_hold(job->request.loop);
    job->state = JOB_IN_LINE;
    list_append(&job->pool->in_line[job->type->lane], &job->link);
    advance_lane(job->pool, job->type->lane);
}

void pool_job_finish(struct pool_job *job)
{
    const floop_result outcome = job->outcome;
    job->outcome = floop_nothing();
    if (job->took_effect)
        request_ignore_abort(&job->request);
    request_finish(&job->request, outcome);
}

void pool_job_nudge(struct pool_job *job)
{
    if (!atomic_exchange(&job->nudged, true))
        pool_client_wake(job->pool->client);
}
