#include "scheduler/frames/next_frame.h"

#include "scheduler/frames/host_clock.h"

void next_frame_init(floop *loop)
{
    loop->next_frame.start_at = NEVER;
}

void next_frame_plan(floop *loop, nanos requested)
{
    struct next_frame *next = &loop->next_frame;
    /* A frame in progress plans the next one when it ends. */
    if (frame_is_running(loop))
        return;
    next_frame_drop(loop);
    if (!frame_is_wanted(loop))
        return;
    next->plan = pacer_plan(&loop->pacer, requested);
    if (loop->host_clock.wanted)
        host_clock_ask(loop);
    else
        next->start_at = next->plan.start;
}

static void let_tasks_go_first(floop *loop, nanos from)
{
    loop->next_frame.tasks_until = from + pacer_period(&loop->pacer) / 4;
}

void next_frame_follow(floop *loop, nanos ended, bool was_slow)
{
    loop->next_frame.steps_before = loop->steps.count;
    loop->next_frame.tasks_until = 0;
    if (was_slow)
        let_tasks_go_first(loop, ended);
}

void next_frame_begin_run(floop *loop, nanos now)
{
    if (loop->next_frame.tasks_until && loop->steps.count == loop->next_frame.steps_before)
        let_tasks_go_first(loop, now);
}
