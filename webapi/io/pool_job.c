#include "webapi/io/pool_job.h"

#include "scheduler/core/limits.h"
#include "scheduler/core/locals.h"
#include "webapi/io/work_threads.h"

struct thread_pool {
    floop *loop;
    uv_async_t wake; /* for a nudge, or a thread that has come free */
    struct work_threads threads;
    size_t in_flight;
    struct list in_line[LANE_COUNT];
    struct list on_pool[LANE_COUNT];
};

static struct pool_job *job_of_link(struct list *link)
{
    return CONTAINER_OF(link, struct pool_job, link);
}

static void run_on_pool(uv_work_t *uv)
{
    struct pool_job *job = CONTAINER_OF(uv, struct pool_job, uv);
    if (!job->stopped)
        job->type->work(job);
    if (job->type->lane == LANE_WORK)
        work_threads_give(&job->pool->threads);
}

static void free_job(struct pool_job *job)
{
    if (job->type->clean_up)
        job->type->clean_up(job);
    result_discard(job->outcome);
    thread_pool_leave(job->pool);
    request_free(&job->request);
}

static void return_to_loop(struct pool_job *job)
{
    list_remove(&job->link);
    job->state = JOB_ON_LOOP;
    io_unhold_clock(job->request.loop);
    request_ready(&job->request, PLACE_POLL);
}

static bool lane_has_room(struct thread_pool *pool, enum pool_lane lane)
{
    if (lane == LANE_WORK)
        return work_threads_take(&pool->threads);
    return lane == LANE_READS || list_is_empty(&pool->on_pool[lane]);
}

static void on_step_done(uv_work_t *uv, int status);

static void advance_lane(struct thread_pool *pool, enum pool_lane lane)
{
    while (!list_is_empty(&pool->in_line[lane]) && lane_has_room(pool, lane)) {
        struct pool_job *job = job_of_link(list_pop(&pool->in_line[lane]));
        list_append(&pool->on_pool[lane], &job->link);
        job->state = JOB_ON_POOL;
        uv_queue_work(&pool->loop->poller.uv, &job->uv, run_on_pool, on_step_done);
    }
}

static void on_step_done(uv_work_t *uv, int status)
{
    (void)status;
    struct pool_job *job = CONTAINER_OF(uv, struct pool_job, uv);
    return_to_loop(job);
    advance_lane(job->pool, job->type->lane);
    if (!job->request.id)
        free_job(job);
}

static void on_wake(uv_async_t *wake)
{
    struct thread_pool *pool = CONTAINER_OF(wake, struct thread_pool, wake);
    LIST_FOR_EACH (link, &pool->on_pool[LANE_WORK]) {
        if (atomic_exchange(&job_of_link(link)->nudged, false))
            request_ready(&job_of_link(link)->request, PLACE_POLL);
    }
    advance_lane(pool, LANE_WORK);
}

static void stop_job(struct request *request)
{
    struct pool_job *job = CONTAINER_OF(request, struct pool_job, request);
    if (atomic_exchange(&job->stopped, true))
        return;
    /* One that waits on a promise of the program's has not been keeping the loop alive. */
    if (request->id)
        floop_keep_alive(request->loop, request->id, true);
    if (job->state == JOB_IN_LINE)
        return_to_loop(job);
    else if (job->state == JOB_ON_LOOP)
        request_ready(request, PLACE_POLL);
    else if (uv_cancel((uv_req_t *)&job->uv) == 0 && job->type->lane == LANE_WORK)
        work_threads_give(&job->pool->threads);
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

static void start_pool(floop *loop, void *state)
{
    struct thread_pool *pool = state;
    pool->loop = loop;
    /* This cannot fail: a libuv loop has its wake-up descriptor from the start. */
    uv_async_init(&loop->poller.uv, &pool->wake, on_wake);
    uv_unref((uv_handle_t *)&pool->wake);
    work_threads_init(&pool->threads, &pool->wake);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        list_init(&pool->in_line[lane]);
        list_init(&pool->on_pool[lane]);
    }
}

/* File jobs touch none of the program's memory, so they may finish later, as libuv closes. */
static void stop_pool(floop *loop, void *state)
{
    (void)loop;
    struct thread_pool *pool = state;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        while (!list_is_empty(&pool->in_line[lane]))
            stop_job(&job_of_link(pool->in_line[lane].next)->request);
        LIST_FOR_EACH (link, &pool->on_pool[lane])
            stop_job(&job_of_link(link)->request);
    }
    work_threads_close(&pool->threads);
}

struct thread_pool *thread_pool_enter(floop *loop, const char *call)
{
    static const struct local_type type = {sizeof(struct thread_pool), start_pool, stop_pool, NULL};
    struct thread_pool *pool = local_get(loop, &type);
    if (!pool) {
        fail_no_memory(call);
        return NULL;
    }
    if (pool->in_flight >= loop->limits[FLOOP_LIMIT_POOL_QUEUE]) {
        fail_limit(loop, FLOOP_LIMIT_POOL_QUEUE, call);
        return NULL;
    }
    pool->in_flight++;
    return pool;
}

void thread_pool_leave(struct thread_pool *pool)
{
    pool->in_flight--;
}

void *pool_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     floop_signal *signal, floop_promise **promise, const char *call)
{
    static const struct request_type request_type = {resume_job, stop_job, end_job};
    struct thread_pool *pool = thread_pool_enter(loop, call);
    if (!pool) {
        *promise = promise_refused(loop, call);
        return NULL;
    }
    struct pool_job *job = request_begin(loop, &request_type, size, signal, promise, call);
    if (!job) {
        thread_pool_leave(pool);
        return NULL;
    }
    job->type = type;
    job->pool = pool;
    return job;
}

void pool_job_submit(struct pool_job *job)
{
    if (job->stopped || !job->request.id)
        return;
    io_hold_clock(job->request.loop);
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
        uv_async_send(&job->pool->wake);
}
