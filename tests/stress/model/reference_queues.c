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

bool task_is_runnable(void)
{
    return most_urgent_task() || next_timer_time() <= reference.now ||
           first_in_queue(OP_IMMEDIATE) || first_in_queue(OP_SEND);
}

bool keeps_loop_alive(void)
{
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->live && item->keeps_alive && !stands_still(item->line))
            return true;
    }
    return reference.closing_a_sender || has_microtasks() || frame_is_unfinished();
}

void call_queued(struct item *item, struct context context, uint32_t input)
{
    item->joined = 0;
    item->due = NO_TIME;
    item->running++;
    reference.depth++;
    reference.context = context;
    reference.nesting = item->nesting;
    if (item->job && item->promise)
        run_promised_task(item);
    else if (item->job)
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
    if (item->live && item->due != NO_TIME)
        return; /* It has restarted itself. */
    item->live = false;
    if (item->promise && !item->job)
        settle_wait(item, (struct value){.number = (input + 500) / 1000});
    release_data(item->job);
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
