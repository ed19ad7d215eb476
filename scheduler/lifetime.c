#include "scheduler/lifetime.h"

#include "scheduler/core/limits.h"
#include "scheduler/core/locals.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/poll_phase.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/records/callbacks.h"

#define USUAL_LONG_TASK (50 * MILLISECOND)

static int check_options(const floop_options *options, const char *call)
{
    if (options->frame_hz != 0 && !(options->frame_hz >= LEAST_HZ && options->frame_hz <= MOST_HZ))
        return floop_fail(FLOOP_EINVAL, "%s: frame_hz must be from %g to %g, not %g", call,
                          LEAST_HZ, MOST_HZ, options->frame_hz);
    if (!(options->long_task_ms >= 0))
        return floop_fail(FLOOP_EINVAL, "%s: long_task_ms must be positive, not %g", call,
                          options->long_task_ms);
    return floop_check_reserved(options->reserved, sizeof options->reserved, call);
}

static void init_state(floop *loop, const floop_options *options)
{
    static atomic_uint loops_made;
    guard_init(loop);
    limits_init(loop);
    microtasks_init(loop);
    frames_init(loop, options->frame_hz);
    list_init(&loop->locals);
    loop->clock.is_virtual = options->virtual_time;
    loop->clock.origin = options->virtual_time ? 0 : monotonic_time();
    loop->stack.loans = &loop->stack.own_loans;
    loop->callbacks.tag = (floop_id)(atomic_fetch_add(&loops_made, 1) + 1) << TAG_SHIFT;
    loop->blame.last_name = "main";
    loop->blame.long_task = options->long_task_ms > 0
                                ? nanos_max(nanos_from_ms(options->long_task_ms), 1)
                                : USUAL_LONG_TASK;
    loop->timing.timer_at = NEVER;
    loop->timing.tick_allowance = kernel_tick_allowance();
    loop->deadlines.phase_time = -1;
    loop->inputs.gather_at = NEVER;
    loop->run.end = NEVER;
}

int loop_init(floop *loop, const floop_options *options, const char *call)
{
    int error = check_options(options, call);
    if (error)
        return error;
    init_state(loop, options);
    error = slab_init(&loop->slab) ? poller_open(loop) : FLOOP_ENOMEM;
    if (error) {
        slab_free(&loop->slab);
        return floop_fail(error, "%s: %s", call, floop_strerror(error));
    }
    error = tracing_start_from_environment(loop);
    if (error) {
        poller_close(loop);
        slab_free(&loop->slab);
    }
    return error;
}

void loop_stop_work(floop *loop)
{
    loop->guard.closing = true;
    guard_look_twice(loop);
    /* First, while no release function can have freed the report hook's data. */
    tracing_report_failure(loop);
    locals_stop(loop);
}

void loop_end_work(floop *loop)
{
    callbacks_end_all(loop);
    stack_clear(loop);
}

void loop_close(floop *loop)
{
    microtasks_discard(loop);
    doorbell_close(&loop->doorbell);
    poller_close(loop);
    locals_finish(loop);
}

void loop_free(floop *loop)
{
    loans_free(&loop->stack.own_loans);
    arena_free(&loop->microtasks.plain_jobs);
    free_list_clear(&loop->callbacks.free_extras);
    free(loop->inputs.ids);
    slab_free(&loop->slab);
}
