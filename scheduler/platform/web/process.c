/* What stands for a process in a page. */
#include "scheduler/platform/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/thread_stack.h"

void thread_yield(void)
{
}

int process_id(void)
{
    return getpid();
}

const char *process_getenv(const char *name)
{
    return getenv(name);
}

const char *system_error_text(int code)
{
    if (code == FLOOP_ENOTSUP)
        return "not supported in a web page";
    if (code == FLOOP_ENOHOST)
        return "unknown node or service";
    /* That is the last of the C library's codes. */
    return code < 0 && code >= -EL2NSYNC ? strerror(-code) : NULL;
}

/* WebAssembly keeps its calls where no program can look. */
bool thread_stack_holds(const void *address)
{
    (void)address;
    return false;
}

const void *thread_stack_peek(const void *const *word)
{
    return *word;
}

uintptr_t thread_stack_return_address(const void *address)
{
    (void)address;
    return 0;
}

bool thread_stack_is_left(void)
{
    return false;
}
