/* What differs between the kinds of SDL_Event. */
#ifndef WEBAPI_SDL_EVENT_H
#define WEBAPI_SDL_EVENT_H

#include <SDL.h>

/* The id of the window that it is for, or 0. */
Uint32 event_window_id(const SDL_Event *event);

/* Its pointer to text that whoever takes it must SDL_free, or NULL if its kind has none. */
char **event_owned_text(SDL_Event *event);

#endif
