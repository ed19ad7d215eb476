/* floop_enter and floop_leave, with which code that the loop did not call acts as its callback. */
#include <frameloop/embed.h>

#include "scheduler/core/stack.h"
#include "scheduler/drive.h"
#include "scheduler/escapes.h"
#include "scheduler/queues/microtasks.h"

int floop_enter(floop *loop, const char *name)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    size_t depth = 0;
    for (const struct stack_entry *open = loop->stack.top; open; open = open->below)
        depth += open->kind == KIND_FOREIGN;
    if (depth == DEEPEST_BRACKETS)
        return floop_fail(FLOOP_ELIMIT, "%s: brackets nest at most %d deep", __func__,
                          DEEPEST_BRACKETS);
    if (!loop->stack.top && loop->guard.hooks == 0)
        timing_restart(loop);
    loop->brackets.entries[depth] =
        (struct stack_entry){.name = name_or_default(name), .kind = KIND_FOREIGN};
    stack_push_nested(loop, &loop->brackets.entries[depth]);
    return 0;
}

int floop_leave(floop *loop)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (loop->stack.top && loop->stack.top->kind != KIND_FOREIGN)
        escapes_notice(loop, __builtin_frame_address(0), BY_WALKING);
    const struct stack_entry *top = loop->stack.top;
    if (!top || top->kind != KIND_FOREIGN)
        return floop_fail(FLOOP_EINVAL, "%s: this callback has no floop_enter open", __func__);
    stack_pop_nested(loop, top);
    if (loop->stack.top || loop->guard.hooks > 0 || loop->guard.run_left_from)
        return 0;
    const bool is_outermost = loop->run.mode == RUN_NONE;
    if (is_outermost)
        drive_begin(loop, RUN_NO_TURN, NEVER, THIS_C_FRAME);
    loop_interrupt(loop);
    checkpoint(loop);
    if (is_outermost)
        drive_end(loop);
    return 0;
}
