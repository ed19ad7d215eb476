#include "scheduler/queues/microtasks.h"

#include <inttypes.h>

#include <frameloop/tasks.h>

#include "scheduler/core/run.h"
#include "scheduler/core/stack.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/reports.h"

#define STARVING_TIME SECOND

enum {
    STARVING_JOBS = 500000,
    JOBS_BEFORE_PAUSE = 1024, /* The end of a run may cut a checkpoint that is this long. */
};

/* The checkpoint looks at the clock after each of its first jobs, and then only now and again. */
enum {
    JOBS_WATCHED_CLOSELY = 16,
    JOBS_BETWEEN_LOOKS = 64
};

/* A job that calls the program's own function. */
struct plain_job {
    struct job job;
    floop_fn *fn;
    void *data;
    floop_release_fn *release;
};

void microtasks_init(floop *loop)
{
    arena_init(&loop->microtasks.plain_jobs, sizeof(struct plain_job));
}

void microtasks_free(floop *loop)
{
    arena_free(&loop->microtasks.plain_jobs, NULL);
}

static ALWAYS_INLINE void job_queue_push(struct job_queue *queue, struct job *job)
{
    job->next = NULL;
    if (queue->head)
        queue->tail->next = job;
    else
        queue->head = job;
    queue->tail = job;
}

static struct job *job_queue_pop(struct job_queue *queue)
{
    struct job *job = queue->head;
    if (job)
        queue->head = job->next;
    return job;
}

INLINE_ACROSS_FILES void microtasks_push(floop *loop, struct job *job)
{
    job_queue_push(&loop->microtasks.microtasks, job);
    loop->microtasks.waiting++;
}

void microtasks_push_afterwards(floop *loop, struct job *job)
{
    job_queue_push(&loop->microtasks.afterwards, job);
    loop->microtasks.waiting++;
}

INLINE_ACROSS_FILES void microtasks_note_job_done(floop *loop)
{
    loop->microtasks.running = NULL;
}

INLINE_ACROSS_FILES bool microtasks_skip_queue(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    if (state->microtasks.head || loop->run.stopped || loop->tracing.trace ||
        (state->ran + 1) % JOBS_BETWEEN_LOOKS == 0)
        return false;
    state->ran++;
    state->total++;
    return true;
}

static ALWAYS_INLINE void discard_plain(floop *loop, struct job *job)
{
    struct plain_job *plain = CONTAINER_OF(job, struct plain_job, job);
    guard_release(loop, plain->release, plain->data);
    arena_give(&loop->microtasks.plain_jobs, plain);
}

static ALWAYS_INLINE void run_plain(floop *loop, struct job *job)
{
    const struct plain_job *plain = CONTAINER_OF(job, struct plain_job, job);
    plain->fn(loop, plain->data);
    discard_plain(loop, job);
}

static const struct job_type tick_type = {KIND_TICK, run_plain, discard_plain};
static const struct job_type microtask_type = {KIND_MICROTASK, run_plain, discard_plain};

static ALWAYS_INLINE int queue_plain(floop *loop, const struct job_type *type, const char *name,
                                     floop_fn *fn, void *data, floop_release_fn *release)
{
    const bool is_tick = type == &tick_type;
    const char *call = is_tick ? "floop_next_tick" : "floop_queue_microtask";
    const int error = guard_schedule(loop, fn, call);
    if (error)
        return error;
    struct microtasks *state = &loop->microtasks;
    if (UNLIKELY(state->waiting >= loop->limits.of[FLOOP_LIMIT_MICROTASKS]))
        return fail_limit(loop, FLOOP_LIMIT_MICROTASKS, call);
    struct plain_job *plain = arena_take(&state->plain_jobs);
    if (UNLIKELY(!plain))
        return fail_no_memory(call);
    plain->fn = fn;
    plain->data = data;
    plain->release = release;
    job_init(loop, &plain->job, type, name_or_default(name));
    job_queue_push(is_tick ? &state->ticks : &state->microtasks, &plain->job);
    state->waiting++;
    data_check_lasts(loop, data, call);
    return 0;
}

int floop_queue_microtask_named(floop *loop, const char *name, floop_fn *fn, void *data,
                                floop_release_fn *release)
{
    return queue_plain(loop, &microtask_type, name, fn, data, release);
}

int(floop_queue_microtask)(floop *loop, floop_fn *fn, void *data)
{
    return floop_queue_microtask_named(loop, NULL, fn, data, NULL);
}

int(floop_queue_microtask_owned)(floop *loop, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_queue_microtask_named(loop, NULL, fn, data, release);
}

int floop_next_tick_named(floop *loop, const char *name, floop_fn *fn, void *data,
                          floop_release_fn *release)
{
    return queue_plain(loop, &tick_type, name, fn, data, release);
}

int(floop_next_tick)(floop *loop, floop_fn *fn, void *data)
{
    return floop_next_tick_named(loop, NULL, fn, data, NULL);
}

int(floop_next_tick_owned)(floop *loop, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_next_tick_named(loop, NULL, fn, data, release);
}

/* As in Node, next-ticks run until there are none, then microtasks, and then next-ticks again. */
static struct job *take_job(struct microtasks *state)
{
    state->past_ticks = state->microtasks.head && (state->past_ticks || !state->ticks.head);
    return job_queue_pop(state->past_ticks ? &state->microtasks : &state->ticks);
}

static void run_job(floop *loop, struct job *job)
{
    const struct stack_entry entry = {
        .name = job->name, .kind = job->type->kind, .origin = job->origin, .context = job->context};
    stack_push_base(loop, entry);
    loop->microtasks.running = job;
    if (job->type == &microtask_type)
        run_plain(loop, job);
    else
        job->type->run(loop, job);
    loop->microtasks.running = NULL;
    stack_pop_base(loop);
    context_release(entry.context);
    loop->microtasks.total++;
}

static void run_afterwards_job(floop *loop)
{
    struct job *job = loop->microtasks.running = job_queue_pop(&loop->microtasks.afterwards);
    if (job)
        job->type->run(loop, job);
    loop->microtasks.running = NULL;
}

static NEVER_INLINE void watch_long_checkpoint(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    const struct stack *stack = &loop->stack;
    blame_sample(loop, stack->last_name, stack->last_origin);
    /* The last charge is as good as a reading: the tripwire has not tripped since. */
    const nanos now = loop->blame.charged_until;
    const nanos spent = now - state->began;
    if (!state->reported && (state->ran >= STARVING_JOBS || spent >= STARVING_TIME)) {
        state->reported = true;
        report(loop, FLOOP_REPORT_STARVATION,
               &(struct suspect){stack->last_name, stack->last_origin, spent}, 0,
               "starvation: %" PRIu64 " microtasks in a row keep frames, timers and I/O waiting; "
               "the latest is %s",
               state->ran, stack->last_name);
    }
    if (state->ran >= JOBS_BEFORE_PAUSE && now > loop->run.end)
        run_stop(loop);
}

void microtasks_run(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    blame_sample(loop, loop->stack.last_name, loop->stack.last_origin);
    state->began = loop->blame.charged_until - state->spent;
    while (state->waiting && !loop->run.stopped) {
        state->waiting--;
        struct job *job = take_job(state);
        if (UNLIKELY(!job)) {
            run_afterwards_job(loop);
            continue;
        }
        run_job(loop, job);
        if (UNLIKELY(++state->ran % JOBS_BETWEEN_LOOKS == 0 ||
                     (state->ran <= JOBS_WATCHED_CLOSELY && state->waiting)))
            watch_long_checkpoint(loop);
    }
    state->spent = state->waiting ? loop->blame.charged_until - state->began : 0;
    if (!state->waiting) {
        state->ran = 0;
        state->past_ticks = state->reported = false;
    }
}

void checkpoint_read_clock(floop *loop)
{
    timing_check(loop);
    while (loop->microtasks.waiting && !loop->run.stopped) {
        microtasks_run(loop);
        timing_check(loop);
    }
}

static void discard_job(floop *loop, struct job *job)
{
    const struct context *context = job->context;
    job->type->discard(loop, job);
    context_release(context);
}

void microtasks_discard_running(floop *loop)
{
    struct job *job = loop->microtasks.running;
    loop->microtasks.running = NULL;
    /* An async function's job has let go of its promise before the function goes on. */
    if (job && job->type->kind == KIND_ASYNC)
        context_release(job->context);
    else if (job)
        discard_job(loop, job);
}

void microtasks_discard(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    while (state->waiting) {
        state->waiting--;
        struct job *job = take_job(state);
        discard_job(loop, job ? job : job_queue_pop(&state->afterwards));
    }
}
