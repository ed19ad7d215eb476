#include "scheduler/platform/process.h"

#include <uv.h>

#include "scheduler/base/hints.h"

/* gcc 12 takes the read of the thread's block in NtCurrentTeb for one of a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

enum {
    LONGEST_VALUE = 3 * 32767 + 1 /* in UTF-8 */
};

INLINE_ACROSS_FILES void *thread_identity(void)
{
    return NtCurrentTeb();
}

void thread_yield(void)
{
    SwitchToThread();
}

int process_id(void)
{
    return (int)GetCurrentProcessId();
}

void process_guard_forks(void (*before)(void), void (*after)(void))
{
    (void)before;
    (void)after;
}

/* The C library's getenv would give the text in the local code page. */
const char *process_getenv(const char *name)
{
    if (GetEnvironmentVariableA(name, NULL, 0) == 0)
        return NULL;
    static _Thread_local char value[LONGEST_VALUE];
    size_t size = sizeof value;
    return uv_os_getenv(name, value, &size) == 0 ? value : NULL;
}

/* A process may have millions of handles. */
int process_check_free_descriptors(void)
{
    return 0;
}
