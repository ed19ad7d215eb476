/* Finds the fields that each kind of SDL_Event keeps in a different place. */
#ifndef WEBAPI_SDL_EVENT_FIELDS_H
#define WEBAPI_SDL_EVENT_FIELDS_H

#include <SDL.h>

/* Returns the id of the window that the event is for, or 0 if it is for none. */
static inline Uint32 event_window_id(const SDL_Event *event)
{
    switch (event->type) {
    case SDL_WINDOWEVENT:
        return event->window.windowID;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return event->key.windowID;
    case SDL_TEXTEDITING:
        return event->edit.windowID;
    case SDL_TEXTEDITING_EXT:
        return event->editExt.windowID;
    case SDL_TEXTINPUT:
        return event->text.windowID;
    case SDL_MOUSEMOTION:
        return event->motion.windowID;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return event->button.windowID;
    case SDL_MOUSEWHEEL:
        return event->wheel.windowID;
    case SDL_FINGERDOWN:
    case SDL_FINGERUP:
    case SDL_FINGERMOTION:
        return event->tfinger.windowID;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPBEGIN:
    case SDL_DROPCOMPLETE:
        return event->drop.windowID;
    default:
        /* Programs often leave a user event's id unset, so it counts only if it names a window. */
        if (event->type >= SDL_USEREVENT && event->user.windowID &&
            SDL_GetWindowFromID(event->user.windowID))
            return event->user.windowID;
        return 0;
    }
}

/* Returns the field that points to text which the event's taker must pass to SDL_free, or NULL if
 * this kind of event has no such field. */
static inline char **event_owned_text(SDL_Event *event)
{
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT)
        return &event->drop.file;
    return event->type == SDL_TEXTEDITING_EXT ? &event->editExt.text : NULL;
}

#endif
