/* Walking the stack with the unwinder that C++'s exceptions use. */
#ifndef SCHEDULER_PLATFORM_COMMON_STACK_WALK_H
#define SCHEDULER_PLATFORM_COMMON_STACK_WALK_H

#include <stddef.h>
#include <stdint.h>
#include <unwind.h>

struct unwinder {
    __typeof__(_Unwind_Backtrace) *walk;
    __typeof__(_Unwind_GetCFA) *top_of_callee;
    __typeof__(_Unwind_GetIP) *return_address;
};

struct stack_walk {
    const struct unwinder *unwinder;
    uintptr_t address;
    uintptr_t found;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct stack_walk *walk = argument;
    if (walk->unwinder->top_of_callee(context) <= walk->address)
        return _URC_NO_REASON;
    walk->found = walk->unwinder->return_address(context);
    return _URC_END_OF_STACK;
}

/* Implements thread_stack_return_address. */
static inline uintptr_t walk_to(const struct unwinder *unwinder, const void *address)
{
    struct stack_walk walk = {unwinder, (uintptr_t)address, 0};
    unwinder->walk(visit_frame, &walk);
    return walk.found;
}

#endif
