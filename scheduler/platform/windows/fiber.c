/* Fibers on Windows are the system's own, so its exceptions and debuggers can follow them. */
#include <stdlib.h>
#include <windows.h>

#include "scheduler/base/list.h"
#include "scheduler/platform/fiber_pool.h"

/* gcc 12 takes the read of the thread's block in GetCurrentFiber for one of a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

enum {
    GUARD_SIZE = 64 * 1024 /* The system's guard pages come out of the stack. */
};

struct stack {
    struct fiber fiber;
    void *inside;
    void *outside;
    const void *first_frame;
};

static struct stack *stack_of(const struct fiber *fiber)
{
    return CONTAINER_OF(fiber, struct stack, fiber);
}

/* Other code that uses fibers may turn the thread back into a plain one at any time. */
static void *running_fiber(void)
{
    return IsThreadAFiber() ? GetCurrentFiber()
                            : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
}

static void WINAPI begin(void *fiber)
{
    stack_of(fiber)->first_frame = __builtin_frame_address(0);
    fiber_serve(fiber);
}

struct fiber *fiber_new(size_t size)
{
    struct stack *stack = running_fiber() ? malloc(sizeof *stack) : NULL;
    if (!stack)
        return NULL;
    stack->inside =
        CreateFiberEx(0, size + GUARD_SIZE, FIBER_FLAG_FLOAT_SWITCH, begin, &stack->fiber);
    if (stack->inside)
        return &stack->fiber;
    free(stack);
    return NULL;
}

void fiber_free(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    DeleteFiber(stack->inside);
    free(stack);
}

void fiber_suspend(struct fiber *fiber)
{
    SwitchToFiber(stack_of(fiber)->outside);
}

bool fiber_resume(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    stack->outside = running_fiber();
    SwitchToFiber(stack->inside);
    return !fiber->fn;
}

bool fiber_is_current(const struct fiber *fiber)
{
    return GetCurrentFiber() == stack_of(fiber)->inside;
}

bool fiber_holds(const struct fiber *fiber, const void *address)
{
    MEMORY_BASIC_INFORMATION asked;
    MEMORY_BASIC_INFORMATION own;
    return VirtualQuery(address, &asked, sizeof asked) &&
           VirtualQuery(stack_of(fiber)->first_frame, &own, sizeof own) &&
           asked.AllocationBase == own.AllocationBase;
}

/* The only part of a stack that can crash is its end. */
bool fiber_has_overflowed(const struct fiber *fiber, const void *address)
{
    return fiber_holds(fiber, address);
}

/* Microsoft's runtime keeps them for each fiber. MinGW's is the program's own to hand over. */
void *fiber_find_cxx_exceptions(void)
{
    return NULL;
}
