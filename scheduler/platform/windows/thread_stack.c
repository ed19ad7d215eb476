#include "scheduler/platform/thread_stack.h"

#include <windows.h>

#include "scheduler/platform/common/stack_walk.h"

/* In a fiber this is the fiber's stack, which serves as well. */
bool thread_stack_holds(const void *address)
{
    ULONG_PTR bottom = 0;
    ULONG_PTR top = 0;
    GetCurrentThreadStackLimits(&bottom, &top);
    return (ULONG_PTR)address >= bottom && (ULONG_PTR)address < top;
}

const void *thread_stack_peek(const void *const *word)
{
    return *word;
}

uintptr_t thread_stack_return_address(const void *address)
{
    static const struct unwinder unwinder = {_Unwind_Backtrace, _Unwind_GetCFA, _Unwind_GetIP};
    return walk_to(&unwinder, (uintptr_t)address).found;
}

/* Whatever changes stacks on Windows must also change the limits that thread_stack_holds reads. */
bool thread_stack_is_left(void)
{
    return false;
}
