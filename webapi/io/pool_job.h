/* Requests that take their steps on the thread pool. */
#ifndef WEBAPI_IO_POOL_JOB_H
#define WEBAPI_IO_POOL_JOB_H

#include "webapi/io/request.h"

/* What a job waits for before the pool gets it. */
enum pool_lane {
    LANE_READS,  /* nothing */
    LANE_WRITES, /* the loop's earlier writes */
    LANE_WORK,   /* one of the threads that the program's work may use */
    LANE_COUNT
};

struct pool_job;
typedef void pool_job_fn(struct pool_job *job);

/* All but `work` are optional. */
struct pool_job_type {
    enum pool_lane lane;
    pool_job_fn *work; /* on a pool thread */
    /* A task, after `work` and after each nudge or request_ready, unless the job is stopped.
     * Without it, the job finishes after its first step. */
    pool_job_fn *resume;
    pool_job_fn *clean_up;
};

enum pool_job_state {
    JOB_ON_LOOP,
    JOB_IN_LINE,
    JOB_ON_POOL
};

/* The first member of its owner. */
struct pool_job {
    struct request request;
    const struct pool_job_type *type;
    struct pool_lanes *pool;
    struct list link;
    struct pool_task *task; /* It lies after the owner, in the same block. */
    enum pool_job_state state;
    atomic_bool stopped; /* by an abort or by floop_destroy */
    atomic_bool nudged;
    /* `work` sets these. */
    floop_result outcome;
    bool took_effect; /* so it is too late to abort */
};

/* As request_begin. The owner fills in the rest, and submits the job. */
void *pool_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     floop_signal *signal, floop_promise **promise, const char *call);

/* Has `work` run once more. Virtual time waits for it. */
void pool_job_submit(struct pool_job *job);

/* Settles the promise with the job's outcome. */
void pool_job_finish(struct pool_job *job);

/* From `work` in LANE_WORK: has `resume` run while the job is still on the pool. */
void pool_job_nudge(struct pool_job *job);

/* Count what libuv itself puts on the pool against FLOOP_LIMIT_POOL_QUEUE. The first returns NULL
 * if it fails, naming `call`. */
struct pool_lanes *pool_enter(floop *loop, const char *call);
void pool_leave(struct pool_lanes *pool);

#endif
