/* Makes an event independent of SDL's temporary memory. */
#ifndef WEBAPI_SDL_SDL3_TAKING_H
#define WEBAPI_SDL_SDL3_TAKING_H

#include "webapi/sdl/compat/events.h"

/* Points the event at a copy of its text, and gives that copy, for SDL_free, or NULL if there is no
 * text. Returns false if there is no memory. */
static inline bool take_text(SDL_Event *event, void **text)
{
    const size_t size = event_text_size(event);
    *text = size ? SDL_malloc(size) : NULL;
    if (*text)
        event_copy_text(event, *text);
    return *text || !size;
}

#endif
