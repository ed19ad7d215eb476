/* Reads and watches the queue in ways that leave its events as they are on sdl2-compat too.
 * sdl3_beneath.h says why that needs care. */
#include "webapi/sdl/event_queue.h"

#include "webapi/sdl/sdl2/owned_text.h"
#include "webapi/sdl/sdl2/sdl3_beneath.h"

static struct sdl3 sdl3;
static event_pushed_fn *push_handler;

static void announce(Uint32 type)
{
    if (type != SDL_POLLSENTINEL)
        push_handler();
}

static int watch_sdl2(void *data, SDL_Event *event)
{
    (void)data;
    announce(event->type);
    return 0;
}

static bool watch_sdl3(void *data, union sdl3_event *event)
{
    (void)data;
    announce(event->type);
    return true;
}

void event_queue_open(event_pushed_fn *on_push)
{
    push_handler = on_push;
    sdl3 = sdl3_beneath_load();
    if (sdl3.library)
        sdl3.add_event_watch(watch_sdl3, NULL);
    else
        SDL_AddEventWatch(watch_sdl2, NULL);
}

void event_queue_close(void)
{
    if (sdl3.library) {
        sdl3.remove_event_watch(watch_sdl3, NULL);
        SDL_UnloadObject(sdl3.library);
    } else {
        SDL_DelEventWatch(watch_sdl2, NULL);
    }
    sdl3 = (struct sdl3){0};
}

static int count_types(Uint32 first, Uint32 last)
{
    const int count = SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, first, last);
    return SDL_max(count, 0);
}

int event_queue_count(void)
{
    return count_types(SDL_FIRSTEVENT, SDL_LASTEVENT);
}

int event_queue_count_type(Uint32 type)
{
    return count_types(type, type);
}

static bool peep_first(SDL_Event *event, SDL_eventaction action)
{
    return SDL_PeepEvents(event, 1, action, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1;
}

bool event_queue_take(struct taken_event *taken)
{
    if (!peep_first(&taken->event, SDL_GETEVENT))
        return false;
    taken->text = owned_text(&taken->event);
    return true;
}

bool event_queue_take_motion(Uint32 type, SDL_Event *event)
{
    return SDL_PeepEvents(event, 1, SDL_GETEVENT, type, type) == 1;
}

/* SDL2 has no main callbacks. */
bool event_queue_yield_to_sdl(floop *loop)
{
    (void)loop;
    return false;
}

static bool peek_through_sdl3(Uint32 type, SDL_Event *event)
{
    union sdl3_event first;
    if (sdl3.peep_events(&first, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) != 1 ||
        first.type != type)
        return false;
    if (type != SDL_MOUSEMOTION)
        return peep_first(event, SDL_PEEKEVENT);
    event->motion = (SDL_MouseMotionEvent){.type = type,
                                           .windowID = first.motion.window_id,
                                           .which = first.motion.which,
                                           .state = first.motion.state};
    return true;
}

bool event_queue_peek(Uint32 type, SDL_Event *event)
{
    if (sdl3.library)
        return peek_through_sdl3(type, event);
    return peep_first(event, SDL_PEEKEVENT) && event->type == type;
}
