#include "scheduler/timers_phase.h"

#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/idle.h"
#include "scheduler/queues/tasks.h"

static void run_timeout(floop *loop, struct callback timeout)
{
    struct stack_entry entry;
    callback_begin(loop, timeout, NULL, &entry);
    loop->deadlines.nesting = timeout.record->nesting;
    timeout.record->fn.plain(loop, timeout.record->data);
    loop->deadlines.nesting = 0;
    callback_finish(loop, timeout, &entry);
}

static void run_interval(floop *loop, struct callback interval)
{
    struct record *record = interval.record;
    const nanos began = loop->timing.now;
    struct stack_entry entry;
    callback_begin(loop, interval, NULL, &entry);
    loop->deadlines.nesting = record->nesting;
    record->fn.plain(loop, record->data);
    loop->deadlines.nesting = 0;
    stack_pop(loop, &entry);
    if (callback_return(loop, interval))
        deadlines_repeat(loop, interval, began);
}

bool timers_phase_step(floop *loop)
{
    const nanos phase_time = loop->deadlines.phase_time;
    const struct callback due = wheel_take(&loop->wheel, &loop->slab, phase_time);
    if (!due.record && wheel_soonest(&loop->wheel, &loop->slab) > phase_time) {
        deadlines_close_phase(loop);
        return false;
    }
    loop->steps++;
    if (!due.record) {
        loop->silent_steps++;
        loop->blame.last_name = "the timer wheel";
    } else if (due.record->kind == FLOOP_KIND_TIMEOUT) {
        run_timeout(loop, due);
    } else if (due.record->kind == FLOOP_KIND_INTERVAL) {
        run_interval(loop, due);
    } else if (due.record->kind == FLOOP_KIND_TASK) {
        loop->silent_steps++;
        loop->run.owed_tasks += due.record->deadline <= loop->run.end;
        tasks_post(loop, due, due.record->extras->context->priority, NEW_TASK);
    } else {
        idle_run_overdue(loop, due);
    }
    return true;
}
