/* Reads and watches SDL's event queue. sdl2/ and sdl3/ implement this. */
#ifndef WEBAPI_SDL_EVENT_QUEUE_H
#define WEBAPI_SDL_EVENT_QUEUE_H

#include "webapi/sdl/compat/sdl.h"

struct taken_event {
    SDL_Event event;
    void *text; /* This holds any text that the event points to. Pass it to SDL_free. */
};

typedef void event_pushed_fn(void);

/* Until the queue is closed, `on_push` is called for each event that has passed the program's
 * filter. The call comes on the thread that pushes, before the event is queued. */
void event_queue_open(event_pushed_fn *on_push);
void event_queue_close(void);

int event_queue_count(void);
int event_queue_count_type(Uint32 type);

/* Returns false if the queue is empty. */
bool event_queue_take(struct taken_event *taken);

/* Takes the motion event that a peek has found. Asking for its type keeps another kind of event
 * safe, should a thread flush this one. */
bool event_queue_take_motion(Uint32 type, SDL_Event *event);

/* Under SDL3's main callbacks, an event has to pass through SDL_AppEvent before it can be taken. If
 * that is what comes next, this stops the run and returns true. */
bool event_queue_yield_to_sdl(floop *loop);

/* Copies the first event if it is of this type, and leaves it in the queue. Of mouse motion, only
 * the window, the device and the buttons are sure to be filled in. */
bool event_queue_peek(Uint32 type, SDL_Event *event);

#endif
