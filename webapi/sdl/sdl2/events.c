#include "webapi/sdl/compat/events.h"

#include <string.h>

#include "webapi/sdl/sdl2/owned_text.h"

Uint32 event_window_id(const SDL_Event *event)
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
        return event->type >= SDL_USEREVENT ? user_event_window_id(&event->user) : 0;
    }
}

Uint32 event_window_change(const SDL_Event *event)
{
    return event->type == SDL_WINDOWEVENT ? event->window.event : 0;
}

bool event_is_display_change(const SDL_Event *event)
{
    return event->type == SDL_DISPLAYEVENT;
}

const char *event_composition(const SDL_Event *event)
{
    if (event->type == SDL_TEXTEDITING)
        return event->edit.text;
    return event->type == SDL_TEXTEDITING_EXT ? event->editExt.text : NULL;
}

SDL_Keycode event_keycode(const SDL_KeyboardEvent *event)
{
    return event->keysym.sym;
}

bool event_has_same_finger(const SDL_TouchFingerEvent *a, const SDL_TouchFingerEvent *b)
{
    return a->touchId == b->touchId && a->fingerId == b->fingerId;
}

static Sint32 add_without_overflow(Sint32 a, Sint32 b)
{
    const Sint64 sum = (Sint64)a + b;
    return (Sint32)SDL_clamp(sum, SDL_MIN_SINT32, SDL_MAX_SINT32);
}

void event_add_relative_motion(SDL_MouseMotionEvent *sum, const SDL_MouseMotionEvent *added)
{
    sum->xrel = add_without_overflow(sum->xrel, added->xrel);
    sum->yrel = add_without_overflow(sum->yrel, added->yrel);
}

size_t event_text_size(const SDL_Event *event)
{
    const char *text = owned_text(event);
    return text ? strlen(text) + 1 : 0;
}

void event_copy_text(SDL_Event *event, void *room)
{
    const char *text = owned_text(event);
    if (!text)
        return;
    memcpy(room, text, strlen(text) + 1);
    if (event->type == SDL_TEXTEDITING_EXT)
        event->editExt.text = room;
    else
        event->drop.file = room;
}
