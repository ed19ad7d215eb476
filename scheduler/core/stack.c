#include "scheduler/core/stack.h"

#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/tracing.h"

/* An arrow ends at its callback's first run. */
static uint32_t claim_arrow(floop *loop, const struct stack_entry *entry)
{
    if (!entry->origin || !entry->slot)
        return entry->origin;
    struct extras *extras = slab_at(&loop->slab, entry->slot).record->extras;
    const bool is_first_run = !extras->has_run_traced;
    extras->has_run_traced = true;
    return is_first_run ? entry->origin : 0;
}

void stack_trace_push(floop *loop)
{
    const struct stack_entry *entry = loop->stack.top;
    chrome_trace_begin_callback(loop->trace, loop_time(loop),
                                &(floop_entry){.name = entry->name, .kind = entry->kind},
                                loop_phase(loop), claim_arrow(loop, entry));
}

void stack_trace_pop(floop *loop, const struct stack_entry *entry)
{
    for (const struct stack_entry *open = loop->stack.top; open != entry->below; open = open->below)
        tracing_end(loop);
}

void stack_push_nested(floop *loop, struct stack_entry *entry)
{
    const struct stack_entry *caller = loop->stack.top;
    if (caller)
        blame_sample(loop, caller->name, caller->origin);
    entry->context = stack_context(loop);
    stack_push(loop, entry);
}

void stack_pop_nested(floop *loop, const struct stack_entry *entry)
{
    if (entry->below)
        blame_sample(loop, entry->name, entry->origin);
    stack_pop(loop, entry);
}

void stack_clear(floop *loop)
{
    while (loop->stack.top)
        stack_pop(loop, loop->stack.top);
    if (loop->stack.own_loans.count == 0)
        return;
    loop->guard.hooks++;
    loans_release_since(&loop->stack.own_loans, 0);
    loop->guard.hooks--;
}
