/* Next-ticks, microtasks and the checkpoint that runs them. */
#ifndef SCHEDULER_QUEUES_MICROTASKS_H
#define SCHEDULER_QUEUES_MICROTASKS_H

#include "scheduler/core/stack.h"
#include "scheduler/core/timing.h"
#include "scheduler/inspect/tracing.h"

struct job;

/* One of the two is called, once, and may free or reuse the job. */
struct job_type {
    floop_kind kind;
    void (*run)(floop *loop, struct job *job);
    void (*discard)(floop *loop, struct job *job); /* the loop is being destroyed */
};

/* A microtask. It lives in its owner's memory, so queueing one cannot fail. */
struct job {
    struct job *next;
    const struct job_type *type;
    const char *name;
    const struct context *context; /* retained until the job has run */
    uint32_t origin;
};

static inline void context_drop(const struct context *context, struct graveyard *graveyard)
{
    if (context)
        counted_drop(context->owner, graveyard);
}

static inline void context_release(const struct context *context)
{
    if (context)
        counted_release(context->owner);
}

/* The job takes the running code's context. */
static inline void job_init(floop *loop, struct job *job, const struct job_type *type,
                            const char *name)
{
    job->type = type;
    job->name = name;
    job->context = stack_context(loop);
    job->origin = tracing_origin(loop);
    if (job->context)
        counted_retain(job->context->owner);
}

static inline void job_queue_push(struct job_queue *queue, struct job *job)
{
    job->next = NULL;
    if (queue->head)
        queue->tail->next = job;
    else
        queue->head = job;
    queue->tail = job;
}

static inline struct job *job_queue_pop(struct job_queue *queue)
{
    struct job *job = queue->head;
    if (job)
        queue->head = job->next;
    return job;
}

static inline void microtasks_push(floop *loop, struct job *job)
{
    job_queue_push(&loop->microtasks.microtasks, job);
    loop->microtasks.waiting++;
}

/* Runs `job` once the checkpoint has nothing else left, off the call stack and with no context. */
static inline void microtasks_push_afterwards(floop *loop, struct job *job)
{
    job_queue_push(&loop->microtasks.afterwards, job);
    loop->microtasks.waiting++;
}

/* The checkpoint looks at the clock after each of its first jobs, and then only now and again. */
enum {
    JOBS_WATCHED_CLOSELY = 16,
    JOBS_BETWEEN_LOOKS = 64
};

/* For a running microtask that is about to queue its own continuation and return: if that would run
 * next, this counts it as run and returns true, so that the caller may simply go on. */
static inline bool microtasks_skip_queue(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    if (state->microtasks.head || loop->run.stopped || loop->trace ||
        (state->ran + 1) % JOBS_BETWEEN_LOOKS == 0)
        return false;
    state->ran++;
    loop->stats.microtasks++;
    return true;
}

void microtasks_init(floop *loop);

/* Runs jobs until there are none, or the run is stopped. */
void microtasks_run(floop *loop);

/* Reads the clock, and runs what a report hook has queued. */
void checkpoint_read_clock(floop *loop);

/* What follows each callback that leaves the stack empty. Returns whether the clock was read, which
 * it is whenever a frame, a timer or the end of the run may have fallen due. */
static ALWAYS_INLINE bool checkpoint(floop *loop)
{
    if (loop->microtasks.waiting)
        microtasks_run(loop);
    if (LIKELY(timing_is_fresh(loop)))
        return false;
    checkpoint_read_clock(loop);
    return true;
}

void microtasks_discard(floop *loop);

#endif
