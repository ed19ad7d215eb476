/* For a system on which the thread is the program's own. */
#include <stddef.h>

#include "scheduler/platform/shared_thread.h"

const char *why_thread_cannot_sleep(void)
{
    return NULL;
}

const char *why_thread_has_no_fibers(void)
{
    return NULL;
}

bool poller_give_way(struct poller *poller)
{
    (void)poller;
    return false;
}

bool system_gives_frames(void)
{
    return false;
}

void poller_request_frame(struct poller *poller, system_frame_fn *fn, void *data)
{
    (void)poller;
    (void)fn;
    (void)data;
}
