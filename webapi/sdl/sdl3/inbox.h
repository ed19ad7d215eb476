/* The events that SDL_AppEvent has passed on, oldest first. SDL has taken them from its queue, so
 * they come before any that are still there. */
#ifndef WEBAPI_SDL_SDL3_INBOX_H
#define WEBAPI_SDL_SDL3_INBOX_H

#include "webapi/sdl/compat/sdl.h"

/* The inbox is open while there are attachments. Closing it drops its events. */
void inbox_open(void);
void inbox_close(void);

/* Any thread may call this. It adds a copy of the event, unless the inbox is closed. Returns false
 * if there is no memory. */
bool inbox_add(const SDL_Event *event);

int inbox_count(void);
int inbox_count_type(Uint32 type);

/* These return false if the inbox is empty. Pass `text` to SDL_free once the event is done with. */
bool inbox_peek(SDL_Event *event);
bool inbox_take(SDL_Event *event, void **text);

#endif
