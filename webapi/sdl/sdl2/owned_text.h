/* SDL2 hands the text of some events over to whoever takes them from the queue. */
#ifndef WEBAPI_SDL_SDL2_OWNED_TEXT_H
#define WEBAPI_SDL_SDL2_OWNED_TEXT_H

#include <SDL.h>

/* Returns the text that the event's taker must pass to SDL_free, or NULL. */
static inline char *owned_text(const SDL_Event *event)
{
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT)
        return event->drop.file;
    return event->type == SDL_TEXTEDITING_EXT ? event->editExt.text : NULL;
}

#endif
