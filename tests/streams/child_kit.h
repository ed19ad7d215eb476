/* Asking after real children. */
#ifndef TESTS_STREAMS_CHILD_KIT_H
#define TESTS_STREAMS_CHILD_KIT_H

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "pipe_kit.h"

#define SHELL(script) FLOOP_STRINGS("sh", "-c", script)

/* Runs until the child has ended, which must fulfil the promise. */
static inline const floop_exit *exit_of(floop *loop, floop_promise *promise)
{
    const floop_result result = settle(loop, promise);
    assert_string_equal(result.error ? result.message : "", "");
    return result.pointer;
}

/* True if we have no child at all, not even a zombie. */
static inline bool is_childless(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD;
}

#endif
