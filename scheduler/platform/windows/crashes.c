#include "scheduler/platform/crashes.h"

#include <stdatomic.h>
#include <windows.h>

#include "scheduler/platform/fiber.h"

enum {
    HANDLER_STACK_SIZE = 256 * 1024
};

static crash_fn *listener;

/* The listener hears of an overflow on a fiber, since the stack that is left has no room to print.
 * That is made beforehand for the same reason. */
static _Thread_local struct {
    struct fiber_pool pool;
    struct fiber *fiber;
    const void *address;
} overflow;

static void tell_of_overflows(void *unused)
{
    (void)unused;
    for (;;) {
        listener(overflow.address);
        fiber_suspend(overflow.fiber);
    }
}

static LONG WINAPI catch_crash(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    if (record->ExceptionCode == EXCEPTION_STACK_OVERFLOW && overflow.fiber) {
        overflow.address = __builtin_frame_address(0);
        fiber_resume(overflow.fiber);
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number */
    const void *address = (const void *)record->ExceptionInformation[1];
    return record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION && listener(address)
               ? EXCEPTION_CONTINUE_EXECUTION
               : EXCEPTION_CONTINUE_SEARCH;
}

void crashes_watch(crash_fn *fn)
{
    static atomic_flag is_installed = ATOMIC_FLAG_INIT;
    overflow.fiber = fiber_take(&overflow.pool, HANDLER_STACK_SIZE, tell_of_overflows, NULL);
    if (atomic_flag_test_and_set(&is_installed))
        return;
    listener = fn;
    AddVectoredExceptionHandler(TRUE, catch_crash);
}

void crashes_leave_thread(void)
{
    if (overflow.fiber)
        fiber_give(&overflow.pool, overflow.fiber);
    overflow.fiber = NULL;
}
