#include "webapi/sdl/sdl3/turns.h"

#include <stdatomic.h>

static const char MESSAGES_HINT[] = SDL_HINT_WINDOWS_ENABLE_MESSAGELOOP;

static bool is_ours, has_yielded;
static atomic_bool is_owed;
static bool holds_messages, hint_was_set;

/* On Windows only the loop's pump may take messages. SDL's own would steal those of a drag that is
 * paused, or begin a drag and call SDL_AppIterate inside it. Other systems ignore the hint. */
static void hold_messages(void)
{
    hint_was_set = SDL_GetHint(MESSAGES_HINT) != NULL;
    holds_messages = SDL_GetHintBoolean(MESSAGES_HINT, true) && SDL_SetHint(MESSAGES_HINT, "0");
}

static void release_messages(void)
{
    if (holds_messages)
        SDL_SetHint(MESSAGES_HINT, hint_was_set ? "1" : NULL);
    holds_messages = false;
}

void turns_begin_ours(void)
{
    release_messages();
    is_ours = true;
    has_yielded = false;
}

bool turns_end_ours(void)
{
    is_ours = false;
    if (has_yielded)
        hold_messages();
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
    release_messages();
}
