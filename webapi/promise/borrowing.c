/* Marks, with which long-running code gives back what it has borrowed. */
#include <frameloop/result.h>

#include "scheduler/seams/calls.h"

floop_mark floop_mark_borrowed(floop *loop)
{
    return guard_thread(loop, __func__) ? SIZE_MAX : loans_mark(stack_loans(loop));
}

int floop_release_since(floop *loop, floop_mark mark)
{
    const int error = guard_thread(loop, __func__);
    if (error || stack_release_since(loop, mark))
        return error;
    return floop_fail(FLOOP_EINVAL, "%s: the mark is another call's, or has been released past",
                      __func__);
}
