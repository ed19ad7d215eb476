/* Listeners, and handing one event to them, one call at a time. */
#ifndef WEBAPI_SDL_LISTENERS_H
#define WEBAPI_SDL_LISTENERS_H

#include "webapi/sdl/attachment.h"

/* Makes `event` the one to hand out, and takes over the text that it owns. */
void listeners_begin_event(const SDL_Event *event);

/* Whether a listener has yet to hear it. */
bool listeners_pending(void);

/* Calls the next such listener, or returns false. */
bool listeners_call_next(floop *loop);

/* Frees the event, unless a listener is running, in which case that is done when it returns. */
void listeners_end_event(void);

void listeners_cancel_all(const struct attachment *sdl);

#endif
