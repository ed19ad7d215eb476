#include "scheduler/checks/checks.h"

#include <frameloop/embed.h>

#include "scheduler/checks/growth.h"
#include "scheduler/checks/leaks.h"
#include "scheduler/checks/mode.h"
#include "scheduler/platform/crashes.h"
#include "scheduler/platform/fiber.h"
#include "scheduler/state.h"

enum {
    NEAR_NULL = 4096,
    /* A stack with no limit claims all the addresses down to the heap, which may grow into them. */
    DEEPEST_LOCAL = 8 << 20
};

static _Thread_local floop *newest;

static bool explain_crash(const void *address)
{
    for (const floop *loop = newest; loop; loop = loop->checks.older) {
        const struct coroutine *running = loop->stack.running;
        if (running->fiber && fiber_has_overflowed(running->fiber, address)) {
            checks_say("mistake in %s: the async function has overflowed its stack; move its large "
                       "arrays to the heap, or raise FLOOP_LIMIT_ASYNC_STACK",
                       running->entry->name);
            return false;
        }
    }
    if (ledger_excuses_access(address))
        return true;
    if (newest && (uintptr_t)address < NEAR_NULL)
        checks_say(
            "crash in %s: it has read or written through NULL. A result that is an error has "
            "no bytes or pointer, so look at `error` first",
            checks_running_name());
    else if (newest)
        checks_say("crash in %s: it has read or written a bad address", checks_running_name());
    return false;
}

void checks_add_loop(floop *loop)
{
    if (!checks_are_on())
        return;
    if (!newest)
        crashes_watch(explain_crash);
    loop->checks.older = newest;
    newest = loop;
    leaks_report_at_exit();
}

void checks_note_run(floop *loop)
{
    loop->checks.has_run = true;
}

void checks_look_at_end(floop *loop)
{
    if (!loop->checks.has_run && floop_is_alive(loop))
        report_warning("floop_destroy: the loop has work waiting, but has never run; call "
                       "floop_run");
}

void checks_remove_loop(floop *loop)
{
    if (!checks_are_on())
        return;
    floop **link = &newest;
    while (*link && *link != loop)
        link = &(*link)->checks.older;
    /* A new thread may have the identity of a dead one, and so destroy that one's loop. */
    if (*link)
        *link = loop->checks.older;
    if (!newest)
        crashes_leave_thread();
}

const char *checks_running_name(void)
{
    for (const floop *loop = newest; loop; loop = loop->checks.older) {
        if (loop->stack.top)
            return loop->stack.top->name;
    }
    for (const floop *loop = newest; loop; loop = loop->checks.older) {
        if (loop->guard.hooks > 0)
            return "a release function or hook";
    }
    return newest ? "main" : "a thread with no loop";
}

uint64_t checks_moment(void)
{
    uint64_t moment = 0;
    for (const floop *loop = newest; loop; loop = loop->checks.older)
        moment += loop->steps.count + loop->rendering.count;
    return moment;
}

void checks_watch_ids(floop *loop)
{
    if (trend_turns_alarming(&loop->checks.ids, loop->callbacks.live))
        growth_report_ids(loop);
}

bool is_callbacks_local(const floop *loop, const void *address)
{
    /* Below the frame of the run, the stack holds only what callbacks have put there. */
    const struct c_frame run = loop->run.frame;
    return run.address && !loop->stack.running->fiber &&
           (uintptr_t)address < (uintptr_t)run.address &&
           (uintptr_t)run.address - (uintptr_t)address < DEEPEST_LOCAL &&
           c_frame_shares_thread_stack(run, __builtin_frame_address(0)) &&
           thread_stack_holds(address);
}

void checks_look_at_data(const floop *loop, const void *data, const char *call)
{
    if (is_callbacks_local(loop, data))
        report_warning("%s: the data is a local variable, which will be gone by the time that it "
                       "is used",
                       call);
}
