#include "webapi/sdl/compat/events.h"

/* Later versions of SDL add types, so these ranges go on to where the next kind of event begins. */
Uint32 event_window_change(const SDL_Event *event)
{
    const Uint32 type = event->type;
    return type >= SDL_EVENT_WINDOW_FIRST && type < SDL_EVENT_KEY_DOWN ? type : 0;
}

bool event_is_display_change(const SDL_Event *event)
{
    return event->type >= SDL_EVENT_DISPLAY_FIRST && event->type < SDL_EVENT_WINDOW_FIRST;
}

static Uint32 window_id_of_other_event(const SDL_Event *event)
{
    if (event_window_change(event))
        return event->window.windowID;
    if (event->type >= SDL_EVENT_USER)
        return user_event_window_id(&event->user);
    SDL_Window *window = SDL_GetWindowFromEvent(event);
    return window ? SDL_GetWindowID(window) : 0;
}

/* SDL_GetWindowFromEvent finds nothing once a window is destroyed, and the other windows would then
 * hear its last events. So that call is only for types that are newer than this list. */
Uint32 event_window_id(const SDL_Event *event)
{
    switch (event->type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        return event->key.windowID;
    case SDL_EVENT_TEXT_EDITING:
        return event->edit.windowID;
    case SDL_EVENT_TEXT_EDITING_CANDIDATES:
        return event->edit_candidates.windowID;
    case SDL_EVENT_TEXT_INPUT:
        return event->text.windowID;
    case SDL_EVENT_MOUSE_MOTION:
        return event->motion.windowID;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        return event->button.windowID;
    case SDL_EVENT_MOUSE_WHEEL:
        return event->wheel.windowID;
    case SDL_EVENT_FINGER_DOWN:
    case SDL_EVENT_FINGER_UP:
    case SDL_EVENT_FINGER_MOTION:
    case SDL_EVENT_FINGER_CANCELED:
        return event->tfinger.windowID;
#if SDL_VERSION_ATLEAST(3, 4, 0)
    case SDL_EVENT_PINCH_BEGIN:
    case SDL_EVENT_PINCH_UPDATE:
    case SDL_EVENT_PINCH_END:
        return event->pinch.windowID;
#endif
    case SDL_EVENT_PEN_PROXIMITY_IN:
    case SDL_EVENT_PEN_PROXIMITY_OUT:
        return event->pproximity.windowID;
    case SDL_EVENT_PEN_DOWN:
    case SDL_EVENT_PEN_UP:
        return event->ptouch.windowID;
    case SDL_EVENT_PEN_BUTTON_DOWN:
    case SDL_EVENT_PEN_BUTTON_UP:
        return event->pbutton.windowID;
    case SDL_EVENT_PEN_MOTION:
        return event->pmotion.windowID;
    case SDL_EVENT_PEN_AXIS:
        return event->paxis.windowID;
    case SDL_EVENT_DROP_FILE:
    case SDL_EVENT_DROP_TEXT:
    case SDL_EVENT_DROP_BEGIN:
    case SDL_EVENT_DROP_COMPLETE:
    case SDL_EVENT_DROP_POSITION:
        return event->drop.windowID;
    case SDL_EVENT_RENDER_TARGETS_RESET:
    case SDL_EVENT_RENDER_DEVICE_RESET:
    case SDL_EVENT_RENDER_DEVICE_LOST:
        return event->render.windowID;
    default:
        return window_id_of_other_event(event);
    }
}

const char *event_composition(const SDL_Event *event)
{
    if (event->type != SDL_EVENT_TEXT_EDITING)
        return NULL;
    return event->edit.text ? event->edit.text : "";
}

SDL_Keycode event_keycode(const SDL_KeyboardEvent *event)
{
    return event->key;
}

bool event_has_same_finger(const SDL_TouchFingerEvent *a, const SDL_TouchFingerEvent *b)
{
    return a->touchID == b->touchID && a->fingerID == b->fingerID;
}

void event_add_relative_motion(SDL_MouseMotionEvent *sum, const SDL_MouseMotionEvent *added)
{
    sum->xrel += added->xrel;
    sum->yrel += added->yrel;
}
