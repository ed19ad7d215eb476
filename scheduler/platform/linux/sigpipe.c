/* Keeping SIGPIPE from the program, whatever it has chosen to do about that signal. */
#include <signal.h>
#include <time.h>

#include "scheduler/platform/libuv/system.h"

static sigset_t sigpipe_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

bool sigpipe_block(void)
{
    const sigset_t set = sigpipe_set();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    return sigismember(&before, SIGPIPE) == 1;
}

void sigpipe_unblock(bool was_blocked)
{
    if (was_blocked)
        return;
    const int error = errno;
    const sigset_t set = sigpipe_set();
    /* This drops a SIGPIPE that has come meanwhile. */
    sigtimedwait(&set, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    errno = error;
}
