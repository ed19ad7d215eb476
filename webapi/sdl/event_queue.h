/* Reads and watches SDL's event queue, in ways that leave its events as they are on sdl2-compat
 * too. compat.h says why that needs care. */
#ifndef WEBAPI_SDL_EVENT_QUEUE_H
#define WEBAPI_SDL_EVENT_QUEUE_H

#include <stdbool.h>

#include <SDL.h>

typedef void event_pushed_fn(void);

/* Until the queue is closed, `on_push` is called for each event that has passed the program's
 * filter. The call comes on the thread that pushes, before the event is queued. */
void event_queue_open(event_pushed_fn *on_push);
void event_queue_close(void);

int event_queue_count(void);
int event_queue_count_type(Uint32 type);

/* Returns false if the queue is empty. */
bool event_queue_take(SDL_Event *event);

/* Copies the first event if it is of this type, and leaves it in the queue. Of mouse motion, only
 * the window, the device and the buttons are sure to be filled in. */
bool event_queue_peek(Uint32 type, SDL_Event *event);

#endif
