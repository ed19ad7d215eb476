/* Keeps the event listeners, and hands the current event to them, one call at a time. */
#ifndef WEBAPI_SDL_LISTENERS_H
#define WEBAPI_SDL_LISTENERS_H

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/event_queue.h"

/* Makes this the current event, and takes over its text. */
void listeners_begin_event(const struct taken_event *taken);

/* True if some listener has yet to hear the current event. */
bool listeners_pending(void);

/* Calls the next listener that has yet to hear the current event. Returns false if none is left. */
bool listeners_call_next(floop *loop);

/* Frees the current event's text. If a listener is running, that waits until it returns. */
void listeners_end_event(void);

void listeners_cancel_all(const struct attachment *sdl);

#endif
