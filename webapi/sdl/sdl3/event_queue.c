/* The queue is the inbox, followed by SDL's own queue. */
#include "webapi/sdl/event_queue.h"

#include "webapi/sdl/sdl3/inbox.h"
#include "webapi/sdl/sdl3/taking.h"
#include "webapi/sdl/sdl3/turns.h"

static event_pushed_fn *push_handler;

/* For one of these, SDL calls SDL_AppEvent at once, first with all that is in its queue. */
static bool is_lifecycle_event(const SDL_Event *event)
{
    return event->type >= SDL_EVENT_TERMINATING && event->type <= SDL_EVENT_DID_ENTER_FOREGROUND;
}

static bool SDLCALL watch(void *data, SDL_Event *event)
{
    (void)data;
    if (is_lifecycle_event(event))
        turns_owe_sdl();
    if (event->type != SDL_EVENT_POLL_SENTINEL)
        push_handler();
    return true;
}

void event_queue_open(event_pushed_fn *on_push)
{
    push_handler = on_push;
    inbox_open();
    SDL_AddEventWatch(watch, NULL);
}

void event_queue_close(void)
{
    SDL_RemoveEventWatch(watch, NULL);
    inbox_close();
    turns_stop();
}

static int count_in_sdl(Uint32 first, Uint32 last)
{
    const int count = SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, first, last);
    return SDL_max(count, 0);
}

/* A turn that SDL is owed counts as an event, so that the loop comes to deliver it. */
int event_queue_count(void)
{
    return inbox_count() + count_in_sdl(SDL_EVENT_FIRST, SDL_EVENT_LAST) + turns_is_sdl_owed();
}

int event_queue_count_type(Uint32 type)
{
    return inbox_count_type(type) + count_in_sdl(type, type);
}

static bool peep_first(SDL_Event *event, SDL_EventAction action)
{
    return SDL_PeepEvents(event, 1, action, SDL_EVENT_FIRST, SDL_EVENT_LAST) == 1;
}

/* An event is dropped if there is no memory for its text, as SDL itself drops one. */
bool event_queue_take(struct taken_event *taken)
{
    if (inbox_take(&taken->event, &taken->text))
        return true;
    return !turns_is_ours() && peep_first(&taken->event, SDL_GETEVENT) &&
           take_text(&taken->event, &taken->text);
}

bool event_queue_take_motion(Uint32 type, SDL_Event *event)
{
    void *no_text;
    if (inbox_peek(event))
        return event->type == type && inbox_take(event, &no_text);
    return SDL_PeepEvents(event, 1, SDL_GETEVENT, type, type) == 1;
}

bool event_queue_yield_to_sdl(floop *loop)
{
    SDL_Event first;
    const bool yields = turns_is_ours() && inbox_count() == 0 &&
                        (turns_is_sdl_owed() || peep_first(&first, SDL_PEEKEVENT));
    if (yields)
        turns_yield(loop);
    return yields;
}

bool event_queue_peek(Uint32 type, SDL_Event *event)
{
    const bool found = inbox_peek(event) || (!turns_is_ours() && peep_first(event, SDL_PEEKEVENT));
    return found && event->type == type;
}
