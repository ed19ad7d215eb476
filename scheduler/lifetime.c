#include "scheduler/seams/lifetime.h"

#include "scheduler/checks/checks.h"
#include "scheduler/core/data_slot.h"
#include "scheduler/core/guard.h"
#include "scheduler/core/limits.h"
#include "scheduler/core/locals.h"
#include "scheduler/core/run.h"
#include "scheduler/frames/display.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/frames/system_frames.h"
#include "scheduler/host.h"
#include "scheduler/inspect/interned.h"
#include "scheduler/inspect/tracing.h"
#include "scheduler/platform/poller.h"
#include "scheduler/poll_phase.h"
#include "scheduler/queues/chores.h"
#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/leftovers.h"
#include "scheduler/queues/microtasks.h"

/* Nothing here needs to be undone. */
static int init_parts(floop *loop, const floop_options *options, const char *call)
{
    if (deadlines_init(loop, options->clamp, call) || display_init(loop, options->frame_hz, call))
        return floop_last_error();
    if (!(options->long_task_ms >= 0))
        return floop_fail(FLOOP_EINVAL, "%s: long_task_ms must be positive, not %g", call,
                          options->long_task_ms);
    guard_init(loop);
    limits_init(loop);
    clock_init(loop, options->virtual_time);
    tripwire_init(loop);
    timing_init(loop, options->long_task_ms);
    run_close(loop);
    stack_init(loop);
    locals_init(loop);
    callbacks_init(loop);
    microtasks_init(loop);
    inputs_init(loop);
    chores_init(loop);
    leftovers_init(loop);
    next_frame_init(loop);
    host_clock_set(loop, system_frames_clock(loop), NULL);
    return floop_check_reserved(options->reserved, sizeof options->reserved, call);
}

static int open_parts(floop *loop, const char *call)
{
    int error = slab_init(&loop->slab) ? poll_phase_open(loop) : FLOOP_ENOMEM;
    if (error)
        return floop_fail(error, "%s: %s", call, floop_strerror(error));
    error = tracing_start_from_environment(loop);
    if (error) {
        poller_close(loop->poll_phase.poller);
        poller_free(loop->poll_phase.poller);
    }
    return error;
}

floop *loop_create(const floop_options *options, size_t annex_size, const char *call)
{
    floop *loop = object_new(sizeof *loop + annex_size, OBJECT_LOOP, NULL, call);
    if (!loop) {
        fail_no_memory(call);
        return NULL;
    }
    if (init_parts(loop, options, call) == 0 && open_parts(loop, call) == 0) {
        checks_add_loop(loop);
        return loop;
    }
    slab_free(&loop->slab);
    object_free(loop);
    return NULL;
}

INLINE_ACROSS_FILES void *loop_annex(floop *loop)
{
    return loop->annex;
}

void loop_stop_work(floop *loop)
{
    if (checks_are_on())
        checks_look_at_end(loop);
    guard_close(loop);
    /* No loop may take leftovers now, since floop_destroy completes every release. */
    leftovers_stop_taking();
    /* The trace ends first, while no release function can have freed the report hook's data. */
    tracing_report_failure(loop);
    locals_stop(loop);
}

void loop_end_work(floop *loop)
{
    chores_finish(loop);
    callbacks_end_all(loop);
    stack_clear(loop);
}

void loop_close(floop *loop)
{
    microtasks_discard(loop);
    host_close_doorbell(loop);
    poller_close(loop->poll_phase.poller);
    locals_finish(loop);
}

void loop_free(floop *loop)
{
    data_slot_clear(loop);
    interned_free(loop);
    poller_free(loop->poll_phase.poller);
    stack_free(loop);
    microtasks_free(loop);
    callbacks_free(loop);
    inputs_free(loop);
    slab_free(&loop->slab);
    checks_remove_loop(loop);
    guard_disown(loop);
    object_free(loop);
}
