/* Walking the stack with the unwinder that C++'s exceptions use. */
#ifndef SCHEDULER_PLATFORM_COMMON_STACK_WALK_H
#define SCHEDULER_PLATFORM_COMMON_STACK_WALK_H

#include <stdbool.h>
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
    bool saw_root; /* Only a thread's first frame says that it has nowhere to return to. */
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct stack_walk *walk = argument;
    walk->saw_root = walk->unwinder->return_address(context) == 0;
    if (walk->unwinder->top_of_callee(context) <= walk->address)
        return _URC_NO_REASON;
    walk->found = walk->unwinder->return_address(context);
    return _URC_END_OF_STACK;
}

/* Walks up to the frame that holds `address`, or as far as it can. */
static inline struct stack_walk walk_to(const struct unwinder *unwinder, uintptr_t address)
{
    struct stack_walk walk = {.unwinder = unwinder, .address = address};
    unwinder->walk(visit_frame, &walk);
    return walk;
}

#endif
