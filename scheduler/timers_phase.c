#include "scheduler/timers_phase.h"

#include "scheduler/core/run.h"
#include "scheduler/core/steps.h"
#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/idle.h"
#include "scheduler/queues/restart.h"
#include "scheduler/queues/tasks.h"
#include "scheduler/queues/timelines.h"

static void run_timeout(floop *loop, struct callback timeout)
{
    callback_begin(loop, timeout, NULL);
    deadlines_enter_timer(loop, timeout.record);
    timeout.record->fn.plain(loop, timeout.record->data);
    deadlines_leave_timer(loop);
    stack_pop_base(loop);
    if (LIKELY(!record_is_restarted(timeout.record)))
        callback_retire(loop, timeout, KIND_TIMEOUT);
    else if (callback_return(loop, timeout))
        restart_complete(loop, timeout);
}

static void run_interval(floop *loop, struct callback interval)
{
    struct record *record = interval.record;
    const nanos began = loop->timing.now;
    callback_begin(loop, interval, NULL);
    deadlines_enter_timer(loop, record);
    record->fn.plain(loop, record->data);
    deadlines_leave_timer(loop);
    stack_pop_base(loop);
    if (!callback_return(loop, interval))
        return;
    if (UNLIKELY(record->extras->is_restarted))
        restart_complete(loop, interval);
    else if (UNLIKELY(is_on_timeline(record)))
        timelines_repeat(loop, interval, began);
    else
        deadlines_repeat(loop, interval, began);
}

/* The wheel gave no timer. Either it has spent this step on a crowded bucket, or none is left. */
static bool step_without_timer(floop *loop)
{
    if (wheel_soonest(&loop->wheel, &loop->slab) > loop->deadlines.phase_time) {
        deadlines_close_phase(loop);
        return false;
    }
    steps_take(loop);
    steps_note_silent(loop);
    stack_note_own_work(loop, "the timer wheel");
    return true;
}

/* The wheel has given a timer that has extras. Returns false if it must wait on after all. */
static bool is_still_due(floop *loop, struct callback timer)
{
    if (is_on_timeline(timer.record))
        return timelines_take_due(loop, timer.record);
    if (LIKELY(!timer.record->extras->is_restarted))
        return true;
    restart_complete(loop, timer);
    return false;
}

bool timers_phase_step(floop *loop)
{
    const struct callback due = wheel_take(&loop->wheel, &loop->slab, loop->deadlines.phase_time);
    if (!due.record)
        return step_without_timer(loop);
    steps_take(loop);
    if (UNLIKELY(due.record->has_extras) && (!is_still_due(loop, due) || callback_is_doomed(due))) {
        steps_note_silent(loop);
    } else if (LIKELY(due.record->kind == KIND_TIMEOUT)) {
        run_timeout(loop, due);
    } else if (due.record->kind == KIND_INTERVAL) {
        run_interval(loop, due);
    } else if (due.record->kind == KIND_TASK) {
        steps_note_silent(loop);
        run_note_due_task(loop, due.record->deadline);
        tasks_post(loop, due, due.record->extras->context->priority, NEW_TASK);
    } else {
        idle_run_overdue(loop, due);
    }
    return true;
}
