#include "webapi/sdl/sdl3/turns.h"

#include <stdatomic.h>

#include "webapi/sdl/windows/message_loop.h"

static bool is_ours, has_yielded;
static atomic_bool is_owed;

/* On Windows only the loop's pump may take messages. SDL's own would steal those of a drag that is
 * paused, or begin a drag and call SDL_AppIterate inside it. */
static struct message_hold messages;

void turns_begin_ours(void)
{
    message_loop_release(&messages);
    is_ours = true;
    has_yielded = false;
}

bool turns_end_ours(void)
{
    is_ours = false;
    if (has_yielded)
        messages = message_loop_hold();
    return has_yielded;
}

bool turns_is_ours(void)
{
    return is_ours;
}

void turns_yield(floop *loop)
{
    /* Another thread may still be in SDL_AppEvent. It holds the lock that this call waits for. */
    if (atomic_exchange(&is_owed, false))
        SDL_GetEventFilter(NULL, NULL);
    has_yielded = true;
    floop_stop(loop);
}

void turns_owe_sdl(void)
{
    is_owed = true;
}

bool turns_is_sdl_owed(void)
{
    return is_ours && is_owed;
}

void turns_stop(void)
{
    message_loop_release(&messages);
}
