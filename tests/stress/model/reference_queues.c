/* Which of the reference's items comes next, and how each kind runs. */
#include "reference_turn.h"

static bool is_queued(const struct item *item, enum op_kind kind)
{
    return item->live && item->joined && item->kind == kind;
}

struct item *first_in_queue(enum op_kind kind)
{
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (is_queued(item, kind))
            return item;
    }
    return NULL;
}

struct item *first_sender(floop_phase phase)
{
    struct item *first = NULL;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (is_queued(item, OP_SEND) && item->waits_in == phase &&
            (!first || item->joined < first->joined))
            first = item;
    }
    return first;
}

static int rank(const struct item *task)
{
    return 2 * (int)priority_of(task->context) + (task->kind == OP_TASK);
}

struct item *most_urgent_task(void)
{
    struct item *first = NULL;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (!is_queued(item, OP_TASK) && !is_queued(item, OP_YIELD))
            continue;
        if (!first || rank(item) < rank(first) ||
            (rank(item) == rank(first) && item->joined < first->joined))
            first = item;
    }
    return first;
}

struct item *first_timer(int armed_by)
{
    struct item *first = NULL;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->live && item->armed <= armed_by && item->due < (first ? first->due : NO_TIME))
            first = item;
    }
    return first;
}

int64_t next_timer_time(void)
{
    const struct item *timer = first_timer(reference.tickets);
    return timer ? timer->due : NO_TIME;
}

bool task_is_runnable(void)
{
    return most_urgent_task() || next_timer_time() <= reference.now ||
           first_in_queue(OP_IMMEDIATE) || first_in_queue(OP_SEND);
}

bool keeps_loop_alive(void)
{
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->live && item->keeps_alive)
            return true;
    }
    return reference.closing_a_sender || has_microtasks() || frame_is_unfinished();
}

/* Its id lasts while it runs. */
static void call_queued(struct item *item, struct context context, uint32_t input)
{
    item->joined = 0;
    item->due = NO_TIME;
    item->running++;
    reference.depth++;
    reference.context = context;
    reference.nesting = item->nesting;
    if (item->job)
        call_job(&(struct run){0}.activation, item->job, (struct value){.number = input});
    else if (item->expires)
        abort_signal(item->expires, (struct value){.error = FLOOP_ETIMEDOUT});
    reference.nesting = 0;
    reference.context = (struct context){0};
    reference.depth--;
    item->running--;
}

void run_item(struct item *item, struct context context, uint32_t input)
{
    call_queued(item, context, input);
    item->live = false;
    if (item->promise)
        settle_wait(item, (struct value){.number = input / 1000});
    release_data(item->job);
}

int64_t clamped_delay(int ms, int nesting)
{
    static const int shortest[] = {[FLOOP_CLAMP_ALWAYS] = 4,
                                   [FLOOP_CLAMP_NESTED] = 4,
                                   [FLOOP_CLAMP_NODE] = 1,
                                   [FLOOP_CLAMP_NONE] = 0};
    const floop_clamp clamp = reference.program->clamp;
    const bool is_free = clamp == FLOOP_CLAMP_NESTED && nesting <= 5;
    return (is_free || ms > shortest[clamp] ? ms : shortest[clamp]) * MS;
}

static void run_interval(struct item *interval)
{
    const int64_t began = reference.now;
    int64_t beat = interval->due;
    call_queued(interval, (struct context){0}, 0);
    if (!interval->live || out_of_fuel()) {
        interval->live = false;
        release_data(interval->job);
        return;
    }
    const int64_t period = clamped_delay(interval->job->op->ms, interval->nesting++);
    if (period == 0 || period != interval->period)
        beat = reference.now + period;
    while (period > 0 && (beat <= began || beat < reference.now))
        beat += period;
    interval->period = period;
    set_timer(interval, beat - reference.now);
}

void run_timer(struct item *timer)
{
    if (timer->kind == OP_INTERVAL) {
        run_interval(timer);
    } else if (timer->kind == OP_IDLE) {
        run_overdue_idle_callback(timer);
    } else if (timer->kind == OP_TASK) {
        timer->due = NO_TIME;
        timer->joined = ++reference.tickets;
    } else {
        run_item(timer, (struct context){0}, 0);
    }
}

/* Senders take turns, one post each. */
void run_post(struct item *sender)
{
    struct job *post = *sender->posts++;
    sender->joined = 0;
    reference.depth++;
    call_job(&(struct run){0}.activation, post, (struct value){0});
    reference.depth--;
    release_data(post);
    sender->live = sender->live && *sender->posts;
    reference.closing_a_sender |= !sender->live;
    sender->waits_in = FLOOP_PHASE_POLL;
    sender->joined = ++reference.tickets;
}
