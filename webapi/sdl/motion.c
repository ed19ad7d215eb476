#include "webapi/sdl/motion.h"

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
    return a->tfinger.windowID == b->tfinger.windowID && a->tfinger.touchId == b->tfinger.touchId &&
           a->tfinger.fingerId == b->tfinger.fingerId;
}

static Sint32 add_without_overflow(Sint32 a, Sint32 b)
{
    const Sint64 sum = (Sint64)a + b;
    return (Sint32)SDL_clamp(sum, SDL_MIN_SINT32, SDL_MAX_SINT32);
}

bool motion_merge_next(SDL_Event *motion)
{
    SDL_Event next;
    if (!event_queue_peek(motion->type, &next) || !is_same_movement(motion, &next))
        return false;
    /* Asking for the type keeps another kind of event safe, should a thread flush this one. */
    if (SDL_PeepEvents(&next, 1, SDL_GETEVENT, motion->type, motion->type) != 1)
        return false;
    if (motion->type == SDL_MOUSEMOTION) {
        next.motion.xrel = add_without_overflow(next.motion.xrel, motion->motion.xrel);
        next.motion.yrel = add_without_overflow(next.motion.yrel, motion->motion.yrel);
    } else {
        next.tfinger.dx += motion->tfinger.dx;
        next.tfinger.dy += motion->tfinger.dy;
    }
    *motion = next;
    return true;
}
