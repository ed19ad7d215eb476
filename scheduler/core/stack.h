/* The call stack. Its entries are in the loop's memory, as an exception may skip our C frames. */
#ifndef SCHEDULER_CORE_STACK_H
#define SCHEDULER_CORE_STACK_H

#include "scheduler/core/cleanups.h"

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
        loans_release_since(loop, &loop->stack.running->loans, entry->loan_mark);
    if (UNLIKELY(loop->tracing.trace))
        stack_trace_pop(loop, entry);
    loop->stack.top = entry->below;
    loop->stack.last_name = entry->name;
    loop->stack.last_origin = entry->origin;
}

/* The same for a callback that the loop starts on an empty stack. */
static ALWAYS_INLINE void stack_push_base(floop *loop, struct stack_entry entry)
{
    loop->stack.base = entry;
    stack_push(loop, &loop->stack.base);
}

static ALWAYS_INLINE void stack_pop_base(floop *loop)
{
    if (UNLIKELY(loop->cleanups.newest))
        cleanups_run_callbacks_own(loop);
    stack_pop(loop, &loop->stack.base);
}

/* The same for a callback that may run inside another, whose context it takes. */
void stack_push_nested(floop *loop, struct stack_entry *entry);
void stack_pop_nested(floop *loop, const struct stack_entry *entry);

/* Calls `fn` now, in an entry like `wanted`. If that has no context, it takes its caller's. */
void stack_call(floop *loop, struct stack_entry wanted, floop_fn *fn, void *data);

/* A longjmp has left the coroutines that were running under this one, if there were any. NULL
 * stands for the thread's own stack. */
static inline void stack_return_to(floop *loop, struct coroutine *coroutine)
{
    loop->stack.running = coroutine ? coroutine : &loop->stack.main;
}

/* Ends what foreign code left on an otherwise empty stack: open brackets and loans. */
void stack_clear(floop *loop);

/* Has the time since the last callback blamed on work of the loop's own. */
static inline void stack_note_own_work(floop *loop, const char *name)
{
    loop->stack.last_name = name;
}

#endif
