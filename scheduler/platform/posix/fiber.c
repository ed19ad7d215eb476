/* Fibers on POSIX. _FORTIFY_SOURCE is turned off because its _longjmp refuses to change stacks. */
#undef _FORTIFY_SOURCE

#include <stdint.h>

#include "scheduler/base/hints.h"
#include "scheduler/base/list.h"
#include "scheduler/platform/fiber_pool.h"
#include "scheduler/platform/pages.h"
#include "scheduler/platform/posix/stack_switch.h"

enum {
    /* The guard is more than a page, so that a large frame cannot step over it. It is also a
     * multiple of every page size. */
    GUARD_SIZE = 64 * 1024
};

/* This lives at the top of its own mapping. From the bottom, that holds the guard, the stack and
 * this struct. */
struct stack {
    struct fiber fiber;
    struct resume_point inside, outside;
    bool entered;
    char *mapping;
    size_t mapped;
    struct tool_notes notes;
};

static struct stack *stack_of(const struct fiber *fiber)
{
    return CONTAINER_OF(fiber, struct stack, fiber);
}

static char *stack_bottom(const struct stack *stack)
{
    return stack->mapping + GUARD_SIZE;
}

static size_t stack_size(const struct stack *stack)
{
    return (size_t)((const char *)stack - stack_bottom(stack));
}

/* The stack that is being entered for the first time. */
static _Thread_local struct stack *entering;

static void begin(void)
{
    struct stack *stack = entering;
    tools_entered(&stack->notes);
    fiber_serve(&stack->fiber);
}

struct fiber *fiber_new(size_t size)
{
    const size_t guards = (size + sizeof(struct stack) + GUARD_SIZE - 1) / GUARD_SIZE + 1;
    const size_t mapped = guards * GUARD_SIZE;
    char *mapping = pages_map(mapped, PAGES_FOR_STACK);
    if (!mapping)
        return NULL;
    if (!pages_guard(mapping, GUARD_SIZE)) {
        pages_unmap(mapping, mapped);
        return NULL;
    }
    struct stack *stack = (struct stack *)(void *)(mapping + mapped) - 1;
    stack->mapping = mapping;
    stack->mapped = mapped;
    tools_add_stack(&stack->notes, stack_bottom(stack), stack_size(stack));
    resume_point_init(&stack->inside, stack_bottom(stack), stack_size(stack), begin);
    return &stack->fiber;
}

void fiber_free(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    tools_remove_stack(&stack->notes);
    pages_unmap(stack->mapping, stack->mapped);
}

INLINE_ACROSS_FILES void fiber_suspend(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    switch_stacks(&stack->inside, &stack->outside, OUT_OF_FIBER, &stack->notes);
    tools_entered(&stack->notes);
}

INLINE_ACROSS_FILES bool fiber_resume(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    if (UNLIKELY(!stack->entered)) {
        stack->entered = true;
        entering = stack;
    }
    switch_stacks(&stack->outside, &stack->inside, INTO_FIBER, &stack->notes);
    tools_left(&stack->notes);
    return !fiber->fn;
}

bool fiber_holds(const struct fiber *fiber, const void *address)
{
    const struct stack *stack = stack_of(fiber);
    return (uintptr_t)address - (uintptr_t)stack->mapping < stack->mapped;
}

bool fiber_is_current(const struct fiber *fiber)
{
    return fiber_holds(fiber, __builtin_frame_address(0));
}

bool fiber_has_overflowed(const struct fiber *fiber, const void *address)
{
    return (uintptr_t)address - (uintptr_t)stack_of(fiber)->mapping < GUARD_SIZE;
}

/* Only ELF allows for a function that no library defines. */
#ifdef __ELF__
IF_PRESENT void *__cxa_get_globals(void);
#endif

void *fiber_find_cxx_exceptions(void)
{
#ifdef __ELF__
    if (__cxa_get_globals)
        return __cxa_get_globals();
#endif
    return NULL;
}
