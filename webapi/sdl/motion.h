/* Merges the motion events of a mouse or a finger. */
#ifndef WEBAPI_SDL_MOTION_H
#define WEBAPI_SDL_MOTION_H

#include "webapi/sdl/compat/sdl.h"

static inline bool event_is_motion(const SDL_Event *event)
{
    return event->type == SDL_MOUSEMOTION || event->type == SDL_FINGERMOTION;
}

/* How many motion events wait in SDL's queue. */
int motion_count_queued(void);

/* Takes the first event of SDL's queue, if it goes on with the same movement as `motion`. Then
 * `motion` becomes that event, with the relative motion of both. Otherwise returns false. */
bool motion_merge_next(SDL_Event *motion);

#endif
