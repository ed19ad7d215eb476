#include "scheduler/queues/microtasks.h"

#include <inttypes.h>

#include <frameloop/tasks.h>

#include "scheduler/core/guard.h"
#include "scheduler/core/limits.h"
#include "scheduler/inspect/blame.h"

#define STARVING_TIME SECOND

enum {
    STARVING_JOBS = 500000,
    JOBS_BEFORE_PAUSE = 1024, /* a checkpoint this long may be cut by the end of the run */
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

static ALWAYS_INLINE void run_plain(floop *loop, struct job *job)
{
    struct plain_job *plain = CONTAINER_OF(job, struct plain_job, job);
    floop_fn *fn = plain->fn;
    void *data = plain->data;
    floop_release_fn *release = plain->release;
    arena_give(&loop->microtasks.plain_jobs, plain);
    fn(loop, data);
    guard_release(loop, release, data);
}

static void discard_plain(floop *loop, struct job *job)
{
    struct plain_job *plain = CONTAINER_OF(job, struct plain_job, job);
    guard_release(loop, plain->release, plain->data);
    arena_give(&loop->microtasks.plain_jobs, plain);
}

static const struct job_type tick_type = {FLOOP_KIND_TICK, run_plain, discard_plain};
static const struct job_type microtask_type = {FLOOP_KIND_MICROTASK, run_plain, discard_plain};

static ALWAYS_INLINE int queue_plain(floop *loop, const struct job_type *type, const char *name,
                                     floop_fn *fn, void *data, floop_release_fn *release)
{
    const bool is_tick = type == &tick_type;
    const char *call = is_tick ? "floop_next_tick" : "floop_queue_microtask";
    const int error = guard_schedule(loop, fn, call);
    if (error)
        return error;
    struct microtasks *state = &loop->microtasks;
    if (UNLIKELY(state->waiting >= loop->limits[FLOOP_LIMIT_MICROTASKS]))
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

/* Ticks until there are none, then microtasks until there are none, and again. */
static struct job *take_job(struct microtasks *state)
{
    state->past_ticks = state->microtasks.head && (state->past_ticks || !state->ticks.head);
    return job_queue_pop(state->past_ticks ? &state->microtasks : &state->ticks);
}

static void run_job(floop *loop, struct job *job)
{
    struct stack_entry entry = {
        .name = job->name, .kind = job->type->kind, .origin = job->origin, .context = job->context};
    stack_push(loop, &entry);
    if (job->type == &microtask_type)
        run_plain(loop, job);
    else
        job->type->run(loop, job);
    stack_pop(loop, &entry);
    context_release(entry.context);
    loop->stats.microtasks++;
}

static NEVER_INLINE void watch_long_checkpoint(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    const struct blame *blame = &loop->blame;
    blame_sample(loop, blame->last_name, blame->last_origin);
    /* The last charge is as good as a reading: the tripwire has not tripped since. */
    const nanos now = blame->charged_until;
    const nanos spent = now - state->began;
    if (!state->reported && (state->ran >= STARVING_JOBS || spent >= STARVING_TIME)) {
        state->reported = true;
        report(loop, FLOOP_REPORT_STARVATION,
               &(struct suspect){blame->last_name, blame->last_origin, spent}, 0,
               "starvation: %" PRIu64 " microtasks in a row keep frames, timers and I/O waiting; "
               "the latest is %s",
               state->ran, blame->last_name);
    }
    if (state->ran >= JOBS_BEFORE_PAUSE && now > loop->run.end) {
        loop->run.stopped = true;
        loop_interrupt(loop);
    }
}

void microtasks_run(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    blame_sample(loop, loop->blame.last_name, loop->blame.last_origin);
    state->began = loop->blame.charged_until - state->spent;
    while (state->waiting && !loop->run.stopped) {
        state->waiting--;
        struct job *job = take_job(state);
        if (UNLIKELY(!job)) {
            job = job_queue_pop(&state->afterwards);
            job->type->run(loop, job);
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

void microtasks_discard(floop *loop)
{
    struct microtasks *state = &loop->microtasks;
    while (state->waiting) {
        state->waiting--;
        struct job *job = take_job(state);
        if (!job)
            job = job_queue_pop(&state->afterwards);
        const struct context *context = job->context;
        job->type->discard(loop, job);
        context_release(context);
    }
}
