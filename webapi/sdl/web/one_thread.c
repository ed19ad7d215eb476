/* A page has no other thread and no signals, so there is nothing to lock out or to be woken by. */
#include "webapi/sdl/owner_lock.h"
#include "webapi/sdl/wake.h"

void owner_lock_acquire(void)
{
}

void owner_lock_release(void)
{
}

int wake_start(floop *loop)
{
    (void)loop;
    return 0;
}

void wake_stop(floop *loop)
{
    (void)loop;
}

void wake_loop(void)
{
}
