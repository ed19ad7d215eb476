/* The statistics, gathered from the parts that count them. */
#include "scheduler/state.h"

/* A callback that is making its only run no longer waits. */
static size_t waiting(const floop *loop, enum kind kind)
{
    size_t count = loop->callbacks.of_kind[kind];
    for (const struct stack_entry *at = loop->stack.top; at; at = at->below)
        count -= at->kind == kind;
    return count;
}

int floop_get_stats(const floop *loop, floop_stats *stats)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (!stats)
        return fail_null(__func__, "stats pointer");
    const size_t *of_kind = loop->callbacks.of_kind;
    *stats = (floop_stats){
        .frames = loop->rendering.count,
        .missed_frames = loop->rendering.missed,
        .tasks = loop->steps.count - loop->steps.silent,
        .microtasks = loop->microtasks.total,
        .long_tasks = loop->timing.long_tasks,
        .sleeps = loop->poll_phase.sleeps,
        .asleep_ms = loop->poll_phase.asleep_ms,
        .frame_ms = nanos_to_ms(loop->rendering.drawing_took),
        .present_ms = nanos_to_ms(loop->rendering.present_took),
        .queued_timers = waiting(loop, KIND_TIMEOUT) + of_kind[KIND_INTERVAL],
        .queued_tasks = waiting(loop, KIND_TASK),
        .queued_immediates = waiting(loop, KIND_IMMEDIATE),
        .queued_frames = waiting(loop, KIND_FRAME),
        .queued_idle = waiting(loop, KIND_IDLE),
        .queued_microtasks = loop->microtasks.waiting,
        .operations = of_kind[KIND_IO],
        .watches = of_kind[KIND_WATCH],
    };
    return 0;
}
