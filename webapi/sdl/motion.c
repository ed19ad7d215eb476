#include "webapi/sdl/motion.h"

#include "webapi/sdl/compat/events.h"
#include "webapi/sdl/event_queue.h"

int motion_count_queued(void)
{
    return event_queue_count_type(SDL_MOUSEMOTION) + event_queue_count_type(SDL_FINGERMOTION);
}

static bool is_same_movement(const SDL_Event *a, const SDL_Event *b)
{
    if (a->type == SDL_MOUSEMOTION)
        return a->motion.windowID == b->motion.windowID && a->motion.which == b->motion.which &&
               a->motion.state == b->motion.state;
    return a->tfinger.windowID == b->tfinger.windowID &&
           event_has_same_finger(&a->tfinger, &b->tfinger);
}

bool motion_merge_next(SDL_Event *motion)
{
    SDL_Event next;
    if (!event_queue_peek(motion->type, &next) || !is_same_movement(motion, &next))
        return false;
    if (!event_queue_take_motion(motion->type, &next))
        return false;
    if (motion->type == SDL_MOUSEMOTION) {
        event_add_relative_motion(&next.motion, &motion->motion);
    } else {
        next.tfinger.dx += motion->tfinger.dx;
        next.tfinger.dy += motion->tfinger.dy;
    }
    *motion = next;
    return true;
}
