/* Keeps SDL's pump from taking the thread's messages on Windows. Other systems ignore this. */
#ifndef WEBAPI_SDL_WINDOWS_MESSAGE_LOOP_H
#define WEBAPI_SDL_WINDOWS_MESSAGE_LOOP_H

#include <stdbool.h>

#include "webapi/sdl/compat/sdl.h"

struct message_hold {
    bool holds; /* It is false if the program has turned the messages off, or insists on them. */
    bool hint_was_set;
};

static inline struct message_hold message_loop_hold(void)
{
    static const char hint[] = SDL_HINT_WINDOWS_ENABLE_MESSAGELOOP;
    struct message_hold hold = {.hint_was_set = SDL_GetHint(hint) != NULL};
    hold.holds = SDL_GetHintBoolean(hint, SDL_TRUE) && SDL_SetHint(hint, "0");
    return hold;
}

static inline void message_loop_release(struct message_hold *hold)
{
    if (hold->holds)
        SDL_SetHint(SDL_HINT_WINDOWS_ENABLE_MESSAGELOOP, hold->hint_was_set ? "1" : NULL);
    hold->holds = false;
}

#endif
