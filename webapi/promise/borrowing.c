/* Marks, with which long-running code gives back what it has borrowed. */
#include <frameloop/result.h>

#include "scheduler/core/guard.h"

floop_mark floop_mark_borrowed(floop *loop)
{
    if (guard_thread(loop, __func__))
        return SIZE_MAX;
    struct loans *loans = loop->stack.loans;
    loans->marked = loans->count;
    return loans->marked;
}

int floop_release_since(floop *loop, floop_mark mark)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    /* An async function's loans are all its own; a callback's begin where its caller's end. */
    const struct stack_entry *top = loop->stack.top;
    const size_t first_own = top && top->kind != FLOOP_KIND_ASYNC ? top->loan_mark : 0;
    if (mark < first_own || mark > loop->stack.loans->count)
        return floop_fail(FLOOP_EINVAL, "%s: the mark is another call's, or has been released past",
                          __func__);
    loop->guard.hooks++;
    loans_release_since(loop->stack.loans, mark);
    loop->guard.hooks--;
    return 0;
}
