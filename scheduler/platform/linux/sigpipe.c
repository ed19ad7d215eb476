/* Keeping the signals of a failed write from the program, whatever it has chosen to do about
 * them. */
#include <signal.h>
#include <time.h>

#include "scheduler/platform/libuv/system.h"

/* What this thread's outermost sigpipe_block has added to its mask. */
static _Thread_local sigset_t added;

bool sigpipe_block(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigaddset(&set, SIGXFSZ);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    if (sigismember(&before, SIGPIPE) && sigismember(&before, SIGXFSZ))
        return true;
    if (sigismember(&before, SIGPIPE))
        sigdelset(&set, SIGPIPE);
    if (sigismember(&before, SIGXFSZ))
        sigdelset(&set, SIGXFSZ);
    added = set;
    return false;
}

void sigpipe_unblock(bool was_blocked)
{
    if (was_blocked)
        return;
    const int error = errno;
    /* This drops the signals that have come meanwhile. */
    while (sigtimedwait(&added, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_UNBLOCK, &added, NULL);
    errno = error;
}
