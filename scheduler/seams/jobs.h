/* Microtasks that live in their owner's memory, so that queueing one cannot fail. */
#ifndef SCHEDULER_SEAMS_JOBS_H
#define SCHEDULER_SEAMS_JOBS_H

#include "scheduler/seams/calls.h"

struct job;

/* One of the two functions is called, once, and may free or reuse the job. */
struct job_type {
    enum kind kind;
    void (*run)(floop *loop, struct job *job);
    void (*discard)(floop *loop, struct job *job); /* The loop is being destroyed. */
};

struct job {
    struct job *next;
    const struct job_type *type;
    const char *name;
    const struct context *context; /* It is retained until the job has run. */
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
static ALWAYS_INLINE void job_init(floop *loop, struct job *job, const struct job_type *type,
                                   const char *name)
{
    job->type = type;
    job->name = name;
    job->context = stack_context(loop);
    job->origin = tracing_origin(loop);
    if (job->context)
        counted_retain(job->context->owner);
}

void microtasks_push(floop *loop, struct job *job);

/* Runs `job` once the checkpoint has nothing else left, off the call stack and with no context. */
void microtasks_push_afterwards(floop *loop, struct job *job);

/* The running job's memory is about to be used again, so it must not be discarded if an exception
 * or longjmp leaves it from here on. */
void microtasks_note_job_done(floop *loop);

/* For a running microtask that is about to queue its own continuation and return. If that would run
 * next, this counts it as run and returns true, so that the caller may simply go on. */
bool microtasks_skip_queue(floop *loop);

/* Tells the report hook of a rejection that nothing has handled, and blames `job` for it. */
void report_unhandled_rejection(floop *loop, const struct job *job, int error, const char *message,
                                const struct floop_result *reason);

#endif
