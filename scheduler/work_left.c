#include "scheduler/work_left.h"

#include "scheduler/queues/idle.h"

/* Long work should let the loop look for input this often. */
#define LONGEST_UNPOLLED (5 * MILLISECOND)

nanos next_idle_time(const floop *loop)
{
    /* A task that is held back for the frame still ranks above idle work. */
    return loop->queues.occupied & TASK_PLACES ? NEVER : idle_start_time(loop);
}

nanos next_work_time(const floop *loop)
{
    if (task_is_runnable(loop) || loop->microtasks.waiting ||
        loop->frames.stage != FRAME_NOT_RUNNING)
        return 0;
    const nanos timer_at = wheel_soonest(&loop->wheel, &loop->slab);
    return nanos_min(nanos_min(timer_at, loop->frames.start_at),
                     nanos_min(next_idle_time(loop), loop->inputs.gather_at));
}

bool loop_is_alive(floop *loop)
{
    if (loop->callbacks.live > loop->callbacks.weak || loop->microtasks.waiting ||
        loop->frames.stage != FRAME_NOT_RUNNING)
        return true;
    /* The alarm is referenced only so that libuv will always wait for us. */
    uv_handle_t *alarm = (uv_handle_t *)&loop->poller.alarm_watch;
    uv_unref(alarm);
    const bool alive = uv_loop_alive(&loop->poller.uv);
    uv_ref(alarm);
    return alive;
}

static bool more_urgent_task_waits(const floop *loop)
{
    const struct context *context = stack_context(loop);
    const floop_priority priority = context ? context->priority : FLOOP_PRIORITY_USER_VISIBLE;
    const enum place own =
        loop_phase(loop) == FLOOP_PHASE_IDLE ? PLACE_PENDING : task_place(priority, CONTINUATION);
    return loop->queues.occupied & (PLACE_BIT(own) - 1);
}

/* Work that asks before each piece gets a slice, so that it moves on under any budget. */
static bool budget_is_spent(const struct run *run, nanos now)
{
    return run->mode == RUN_DISPATCH && now >= nanos_max(run->end, run->began + SLICE_TIME);
}

bool floop_should_yield(const floop *loop)
{
    if (guard_thread(loop, __func__))
        return false;
    const nanos now = loop_time(loop);
    return now >= loop->frames.start_at || now >= wheel_soonest(&loop->wheel, &loop->slab) ||
           !queue_is_empty(&loop->queues, PLACE_NEXT_TURN) || more_urgent_task_waits(loop) ||
           budget_is_spent(&loop->run, now) ||
           (loop->run.mode != RUN_NONE && now - loop->poller.asked_at >= LONGEST_UNPOLLED);
}
