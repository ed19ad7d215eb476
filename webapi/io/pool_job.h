/* Requests that take their steps on the thread pool. */
#ifndef WEBAPI_IO_POOL_JOB_H
#define WEBAPI_IO_POOL_JOB_H

#include "scheduler/platform/thread_pool.h"
#include "webapi/io/request.h"

/* A job's lane decides what it waits for before it goes to the pool. */
enum pool_lane {
    LANE_READS,  /* It waits for nothing. */
    LANE_WRITES, /* It waits for the loop's earlier writes. */
    LANE_WORK,   /* It waits for one of the threads that the program's work may use. */
    LANE_COUNT
};

struct pool_job;
typedef void pool_job_fn(struct pool_job *job);

/* What a kind of job does. `resume` and `clean_up` may be NULL. */
struct pool_job_type {
    enum pool_lane lane;
    pool_job_fn *work; /* It runs on a thread of the pool. */
    /* This runs as a task after `work`, and after each nudge or request_ready, unless the job is
     * stopped. If it is NULL, the job finishes after its first step. */
    pool_job_fn *resume;
    pool_job_fn *clean_up;
};

enum pool_job_state {
    JOB_ON_LOOP,
    JOB_IN_LINE,
    JOB_ON_POOL
};

/* A job is the first member of a larger struct, its owner. */
struct pool_job {
    struct request request;
    const struct pool_job_type *type;
    struct pool_lanes *pool;
    struct list link;
    struct pool_task task;
    enum pool_job_state state;
    atomic_bool stopped; /* An abort, floop_destroy or the lack of any thread sets this. */
    atomic_bool nudged;
    /* The type's `work` sets these two. */
    floop_result outcome;
    bool took_effect; /* The job has changed something, so it is too late to abort. */
};

/* As request_begin. The owner fills in the rest, and submits the job. */
void *pool_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     floop_signal *signal, floop_promise **promise, const char *call);

/* Queues one run of the type's `work`. Virtual time stands still until that has ended. If no thread
 * can be had, the job is stopped, and rejects in a later task. */
void pool_job_submit(struct pool_job *job);

/* Settles the promise with the job's outcome. */
void pool_job_finish(struct pool_job *job);

/* Has `resume` run while the job is still on the pool. Only the `work` of a job in LANE_WORK may
 * call this. */
void pool_job_nudge(struct pool_job *job);

/* The loop's use of the pool, for a task that is no operation of the program's. It is NULL with no
 * memory, and no error is set. */
struct pool_lanes *pool_of(floop *loop);

/* These count one operation against FLOOP_LIMIT_POOL_QUEUE. They are for one that reaches the pool
 * without a pool_job, as a look-up does. pool_enter returns NULL if it fails, naming `call`. */
struct pool_lanes *pool_enter(floop *loop, const char *call);
void pool_leave(struct pool_lanes *pool);

/* Starts a task that has no pool_job. Returns 0, or fails naming `call`. */
int pool_start(struct pool_lanes *pool, struct pool_task *task, const char *call);

#endif
