/* The call stack. Each entry lives in the C frame of whatever runs its callback. */
#ifndef SCHEDULER_CORE_STACK_H
#define SCHEDULER_CORE_STACK_H

#include "scheduler/state.h"

void stack_trace_push(floop *loop);
void stack_trace_pop(floop *loop, const struct stack_entry *entry);

/* The caller has filled in the entry's name, kind, slot, origin and context. */
static ALWAYS_INLINE void stack_push(floop *loop, struct stack_entry *entry)
{
    entry->below = loop->stack.top;
    entry->loan_mark = loop->stack.loans->count;
    loop->stack.top = entry;
    if (UNLIKELY(loop->trace))
        stack_trace_push(loop);
}

/* Ends the entry's loans, and any floop_enter that its callback left open. */
static ALWAYS_INLINE void stack_pop(floop *loop, const struct stack_entry *entry)
{
    if (loop->stack.loans->count > entry->loan_mark)
        loans_release_since(loop->stack.loans, entry->loan_mark);
    if (UNLIKELY(loop->trace))
        stack_trace_pop(loop, entry);
    loop->stack.top = entry->below;
    loop->blame.last_name = entry->name;
    loop->blame.last_origin = entry->origin;
}

/* The same for a callback that may run inside another, whose context it takes. */
void stack_push_nested(floop *loop, struct stack_entry *entry);
void stack_pop_nested(floop *loop, const struct stack_entry *entry);

/* Ends what foreign code left on an otherwise empty stack: open brackets and loans. */
void stack_clear(floop *loop);

static inline const struct context *stack_context(const floop *loop)
{
    return loop->stack.top ? loop->stack.top->context : NULL;
}

/* What a `_named` call shows if it is given no name. */
static inline const char *name_or_default(const char *name)
{
    return name ? name : "(unnamed)";
}

#endif
