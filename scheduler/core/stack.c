#include "scheduler/core/stack.h"

#include "scheduler/core/guard.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/names.h"
#include "scheduler/inspect/tracing.h"

void stack_init(floop *loop)
{
    loop->stack.running = &loop->stack.main;
    loop->stack.last_name = "main";
}

void stack_free(floop *loop)
{
    loans_free(&loop->stack.main.loans);
}

/* The trace draws an arrow from where a callback was scheduled, but only to its first run. */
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
    chrome_trace_begin_callback(
        loop->tracing.trace, loop_time(loop),
        &(floop_entry){.name = entry->name, .kind = shown_kind(entry->kind)},
        shown_phase(loop_phase(loop)), claim_arrow(loop, entry));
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
    host_note_return(loop);
}

void stack_clear(floop *loop)
{
    while (loop->stack.top)
        stack_pop(loop, loop->stack.top);
    if (loop->stack.main.loans.count == 0)
        return;
    guard_begin_hook(loop);
    loans_release_since(loop, &loop->stack.main.loans, 0);
    guard_end_hook(loop);
}

struct caller stack_caller(const floop *loop)
{
    const struct stack_entry *top = loop->stack.top;
    if (!top)
        return (struct caller){.is_main = true, .name = "main"};
    return (struct caller){.name = top->name, .kind = shown_kind(top->kind), .origin = top->origin};
}

INLINE_ACROSS_FILES const struct context *stack_context(const floop *loop)
{
    return loop->stack.top ? loop->stack.top->context : NULL;
}

INLINE_ACROSS_FILES struct loans *stack_loans(floop *loop)
{
    return &loop->stack.running->loans;
}

INLINE_ACROSS_FILES bool stack_release_since(floop *loop, size_t mark)
{
    /* An async function's loans are all its own; a callback's begin where its caller's end. */
    const struct stack_entry *top = loop->stack.top;
    const size_t first_own = top && top->kind != KIND_ASYNC ? top->loan_mark : 0;
    if (mark < first_own || mark > stack_loans(loop)->count)
        return false;
    guard_begin_hook(loop);
    loans_release_since(loop, stack_loans(loop), mark);
    guard_end_hook(loop);
    return true;
}

static void end_call(floop *loop, void *entry)
{
    stack_pop_nested(loop, entry);
}

INLINE_ACROSS_FILES void stack_call(floop *loop, struct stack_entry wanted, floop_fn *fn,
                                    void *data)
{
    struct stack_entry *entry = cleanup_push(loop, end_call, &wanted);
    const struct context *own_context = wanted.context;
    stack_push_nested(loop, entry);
    if (own_context)
        entry->context = own_context;
    fn(loop, data);
    cleanup_finish(loop, end_call, entry);
}

INLINE_ACROSS_FILES void stack_call_async(floop *loop, const char *name, uint32_t origin,
                                          floop_fn *fn, void *data)
{
    stack_call(loop, (struct stack_entry){.name = name, .kind = KIND_ASYNC, .origin = origin}, fn,
               data);
}

INLINE_ACROSS_FILES void stack_enter_coroutine(floop *loop, struct coroutine *coroutine)
{
    coroutine->outer = loop->stack.running;
    coroutine->entry = loop->stack.top;
    coroutine->hooks = loop->guard.hooks;
    loop->stack.running = coroutine;
}

INLINE_ACROSS_FILES void stack_leave_coroutine(floop *loop, struct coroutine *coroutine)
{
    loop->stack.running = coroutine->outer;
    coroutine->outer = NULL;
}

INLINE_ACROSS_FILES void stack_close_brackets(floop *loop, const struct coroutine *coroutine)
{
    if (UNLIKELY(loop->stack.top != coroutine->entry))
        cleanups_catch_up(loop, __builtin_frame_address(0), BY_TRACES);
    while (loop->stack.top != coroutine->entry)
        stack_pop(loop, loop->stack.top);
}

INLINE_ACROSS_FILES struct coroutine *stack_top_coroutine(const floop *loop)
{
    struct coroutine *running = loop->stack.running;
    const bool is_on_top =
        running->outer && running->entry == loop->stack.top && running->hooks == loop->guard.hooks;
    return is_on_top ? running : NULL;
}
