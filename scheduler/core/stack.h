/* The call stack. Each entry lives in the C frame of whatever runs its callback. */
#ifndef SCHEDULER_CORE_STACK_H
#define SCHEDULER_CORE_STACK_H

#include "scheduler/state.h"

void stack_init(floop *loop);
void stack_free(floop *loop);

void stack_trace_push(floop *loop);
void stack_trace_pop(floop *loop, const struct stack_entry *entry);

/* The caller has filled in the entry's name, kind, slot, origin and context. */
static ALWAYS_INLINE void stack_push(floop *loop, struct stack_entry *entry)
{
    entry->below = loop->stack.top;
    entry->loan_mark = loop->stack.running->loans.count;
    loop->stack.top = entry;
    if (UNLIKELY(loop->tracing.trace))
        stack_trace_push(loop);
}

/* Ends the entry's loans, and any floop_enter that its callback left open. */
static ALWAYS_INLINE void stack_pop(floop *loop, const struct stack_entry *entry)
{
    if (loop->stack.running->loans.count > entry->loan_mark)
        loans_release_since(&loop->stack.running->loans, entry->loan_mark);
    if (UNLIKELY(loop->tracing.trace))
        stack_trace_pop(loop, entry);
    loop->stack.top = entry->below;
    loop->stack.last_name = entry->name;
    loop->stack.last_origin = entry->origin;
}

/* The same for a callback that may run inside another, whose context it takes. */
void stack_push_nested(floop *loop, struct stack_entry *entry);
void stack_pop_nested(floop *loop, const struct stack_entry *entry);

/* Ends what foreign code left on an otherwise empty stack: open brackets and loans. */
void stack_clear(floop *loop);

/* Has the time since the last callback blamed on work of the loop's own. */
static inline void stack_note_own_work(floop *loop, const char *name)
{
    loop->stack.last_name = name;
}

#endif
