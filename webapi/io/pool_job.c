#include "webapi/io/pool_job.h"

#include <stdalign.h>

#include "scheduler/platform/thread_pool.h"
#include "scheduler/seams/calls.h"
#include "scheduler/seams/io.h"

/* One loop's jobs, by lane: those that wait their turn, and those that the pool has. */
struct pool_lanes {
    floop *loop;
    struct waker *waker; /* A nudge wakes it, and so does a thread that has come free. */
    struct thread_share threads;
    size_t in_flight;
    struct list in_line[LANE_COUNT];
    struct list on_pool[LANE_COUNT];
};

static struct pool_job *job_of_link(struct list *link)
{
    return CONTAINER_OF(link, struct pool_job, link);
}

static void run_on_pool(void *self)
{
    struct pool_job *job = self;
    if (!job->stopped)
        job->type->work(job);
    if (job->type->lane == LANE_WORK)
        thread_share_give(&job->pool->threads);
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

static bool lane_has_room(struct pool_lanes *pool, enum pool_lane lane)
{
    if (lane == LANE_WORK)
        return thread_share_take(&pool->threads);
    return lane == LANE_READS || list_is_empty(&pool->on_pool[lane]);
}

static pool_task_fn on_step_done;

static void advance_lane(struct pool_lanes *pool, enum pool_lane lane)
{
    while (!list_is_empty(&pool->in_line[lane]) && lane_has_room(pool, lane)) {
        struct pool_job *job = job_of_link(list_pop(&pool->in_line[lane]));
        list_append(&pool->on_pool[lane], &job->link);
        job->state = JOB_ON_POOL;
        pool_task_start(io_poller(pool->loop), job->task, run_on_pool, on_step_done, job);
    }
}

static void on_step_done(void *self)
{
    struct pool_job *job = self;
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
    else if (pool_task_cancel(job->task) && job->type->lane == LANE_WORK)
        thread_share_give(&job->pool->threads);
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
    pool->waker = waker_open(io_poller(loop), on_wake, pool);
    if (!pool->waker)
        return false;
    thread_share_init(&pool->threads, pool->waker);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        list_init(&pool->in_line[lane]);
        list_init(&pool->on_pool[lane]);
    }
    return true;
}

/* Stops every job, and waits for the program's own work to return. File jobs touch none of the
 * program's memory, so they may finish later, as the poller closes. */
static void stop_pool(floop *loop, void *state)
{
    (void)loop;
    struct pool_lanes *pool = state;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        while (!list_is_empty(&pool->in_line[lane]))
            stop_job(&job_of_link(pool->in_line[lane].next)->request);
        LIST_FOR_EACH (link, &pool->on_pool[lane])
            stop_job(&job_of_link(link)->request);
    }
    thread_share_close(&pool->threads);
}

static void free_pool(floop *loop, void *state)
{
    (void)loop;
    const struct pool_lanes *pool = state;
    waker_free(pool->waker);
}

struct pool_lanes *pool_enter(floop *loop, const char *call)
{
    static const struct local_type type = {sizeof(struct pool_lanes), start_pool, stop_pool,
                                           free_pool};
    struct pool_lanes *pool = local_get(loop, &type);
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

void *pool_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     floop_signal *signal, floop_promise **promise, const char *call)
{
    static const struct request_type request_type = {resume_job, stop_job, end_job};
    struct pool_lanes *pool = pool_enter(loop, call);
    if (!pool) {
        *promise = promise_refused(loop, call);
        return NULL;
    }
    const size_t task_at = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct pool_job *job =
        request_begin(loop, &request_type, task_at + pool_task_size(), signal, promise, call);
    if (!job) {
        pool_leave(pool);
        return NULL;
    }
    job->type = type;
    job->pool = pool;
    job->task = (void *)((char *)job + task_at);
    return job;
}

void pool_job_submit(struct pool_job *job)
{
    if (job->stopped || !job->request.id)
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
        waker_wake(job->pool->waker);
}
