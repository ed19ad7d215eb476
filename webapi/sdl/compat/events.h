/* Reads the fields of an SDL_Event that SDL2 and SDL3 keep in different places. */
#ifndef WEBAPI_SDL_COMPAT_EVENTS_H
#define WEBAPI_SDL_COMPAT_EVENTS_H

#include "webapi/sdl/compat/sdl.h"

/* Returns the id of the window that the event is for, or 0 if it is for none. */
Uint32 event_window_id(const SDL_Event *event);

/* Programs often leave a user event's id unset, so it counts only if it names a window. */
static inline Uint32 user_event_window_id(const SDL_UserEvent *event)
{
    return event->windowID && SDL_GetWindowFromID(event->windowID) ? event->windowID : 0;
}

/* Returns what has happened to a window, such as SDL_WINDOWEVENT_SHOWN, or 0 for other events. */
Uint32 event_window_change(const SDL_Event *event);

bool event_is_display_change(const SDL_Event *event);

/* Returns the text that an input method is composing, or NULL if this is no editing event. */
const char *event_composition(const SDL_Event *event);

SDL_Keycode event_keycode(const SDL_KeyboardEvent *event);

bool event_has_same_finger(const SDL_TouchFingerEvent *a, const SDL_TouchFingerEvent *b);

void event_add_relative_motion(SDL_MouseMotionEvent *sum, const SDL_MouseMotionEvent *added);

/* The bytes that a copy of all the text to which the event points needs. It is 0 if it has none. */
size_t event_text_size(const SDL_Event *event);

/* Copies that text into `room`, which is aligned for a pointer, and points the event at the copy.
 */
void event_copy_text(SDL_Event *event, void *room);

#endif
