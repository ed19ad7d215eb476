#include "scheduler/escapes.h"

#include "scheduler/core/cleanups.h"
#include "scheduler/core/guard.h"
#include "scheduler/core/run.h"
#include "scheduler/platform/shared_thread.h"
#include "scheduler/queues/leftovers.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/records/callbacks.h"

/* The phase that was under way is left half done, so the loop can never run again. What is put in
 * order here is only what floop_destroy needs. */
static void end_skipped_run(floop *loop)
{
    const struct stack_entry *left = loop->stack.top;
    const bool was_in_hook = loop->guard.hooks > 0;
    guard_note_skipped_run(loop, left && !was_in_hook ? left->name : "a hook");
    run_close(loop);
    leftovers_stop_taking();
    cleanups_run_all(loop);
    stack_return_to(loop, NULL);
    guard_return_to(loop, 0);

    guard_begin_hook(loop);
    const struct stack_entry *base = &loop->stack.base;
    while (loop->stack.top && loop->stack.top != base)
        stack_pop(loop, loop->stack.top);
    const bool was_in_callback = loop->stack.top;
    if (was_in_callback) {
        const slot_number slot = base->slot;
        stack_pop_base(loop);
        if (slot)
            callback_return(loop, slab_at(&loop->slab, slot));
    }
    /* A job whose release function was left has let go of some of what it held. The rest must leak,
     * or something would be freed twice. */
    if (!was_in_callback || !was_in_hook)
        microtasks_discard_running(loop);
    guard_end_hook(loop);
}

void escapes_notice(floop *loop, const void *here, enum scrutiny scrutiny)
{
    const struct c_frame run = loop->run.frame;
    /* Frames on different stacks cannot be compared. */
    if (run.address && !loop->cleanups.are_running && c_frame_shares_thread_stack(run, here) &&
        c_frame_has_ended(run, here, scrutiny))
        end_skipped_run(loop);
    else
        cleanups_catch_up(loop, here, scrutiny);
}

int guard_outermost_at(floop *loop, enum outermost_purpose purpose, const void *here,
                       const char *call)
{
    const int error = guard_thread(loop, call);
    if (error)
        return error;
    if (UNLIKELY(loop_is_busy(loop)))
        escapes_notice(loop, here, purpose == TO_DISPATCH ? BY_TRACES : BY_WALKING);
    if (loop_is_busy(loop) || loop->guard.closing) {
        floop_fail(FLOOP_ENESTED, "%s: not allowed from inside a callback", call);
        if (purpose != TO_DISPATCH)
            report_mistake("%s", floop_last_error_message());
        return FLOOP_ENESTED;
    }
    if (UNLIKELY(loop->guard.run_left_from) && purpose != TO_DESTROY)
        return floop_fail(FLOOP_EUNWOUND,
                          "%s: an exception or longjmp from %s has left a run, so the loop can "
                          "only be destroyed",
                          call, loop->guard.run_left_from);
    const char *obstacle = purpose == TO_RUN ? why_thread_cannot_sleep() : NULL;
    return obstacle ? floop_fail(FLOOP_ENOTSUP, "%s: cannot wait: %s", call, obstacle) : 0;
}
