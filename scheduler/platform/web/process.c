/* What stands for a process in a page. */
#include "scheduler/platform/process.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/thread_stack.h"

enum {
    LAST_ERRNO = EL2NSYNC,
    LONGEST_ERROR_TEXT = 64
};

void thread_yield(void)
{
}

int process_id(void)
{
    return getpid();
}

void process_guard_forks(void (*before)(void), void (*after)(void))
{
    (void)before;
    (void)after;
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
    if (code >= 0 || code < -LAST_ERRNO)
        return NULL;
    /* The words go inside a sentence, so they start in lower case, as on other systems. */
    static char texts[LAST_ERRNO + 1][LONGEST_ERROR_TEXT];
    char *text = texts[-code];
    (void)snprintf(text, sizeof texts[0], "%s", strerror(-code));
    if (islower((unsigned char)text[1]) || text[1] == ' ')
        text[0] = (char)tolower((unsigned char)text[0]);
    return text;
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
