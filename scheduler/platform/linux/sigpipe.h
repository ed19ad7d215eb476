/* Turns a broken pipe into EPIPE for this thread alone, whatever the program does about SIGPIPE. */
#ifndef SCHEDULER_PLATFORM_LINUX_SIGPIPE_H
#define SCHEDULER_PLATFORM_LINUX_SIGPIPE_H

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>

static inline sigset_t sigpipe_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

/* Returns what sigpipe_unblock needs: whether the program had blocked it already. */
static inline bool sigpipe_block(void)
{
    const sigset_t set = sigpipe_set();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    return sigismember(&before, SIGPIPE) == 1;
}

/* Drops a SIGPIPE that came meanwhile. errno is kept. */
static inline void sigpipe_unblock(bool was_blocked)
{
    if (was_blocked)
        return;
    const int error = errno;
    const sigset_t set = sigpipe_set();
    sigtimedwait(&set, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    errno = error;
}

#endif
