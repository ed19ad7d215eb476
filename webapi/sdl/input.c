#include "webapi/sdl/input.h"

#include <math.h>

#include <frameloop/extend.h>

#include "webapi/sdl/connection.h"
#include "webapi/sdl/listeners.h"
#include "webapi/sdl/polling.h"
#include "webapi/sdl/present.h"
#include "webapi/sdl/pushed_events.h"
#include "webapi/sdl/wake.h"

static floop_id source;

/* How many events are left of those that the last gather found. Only these are delivered, so a
 * listener that pushes events cannot stall a frame. */
static int gathered;

static double gather(floop *loop, void *self)
{
    (void)self;
    SDL_PumpEvents();
    /* On Wayland, SDL's answers to the compositor from one pump are only sent by the next. */
    if (connection_kind() == CONNECTION_WAYLAND)
        SDL_PumpEvents();
    present_choose_display(loop);
    gathered = SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
    if (gathered > 0 || listeners_pending())
        return 0;
    const double push = pushed_events_wait();
    const double poll = polling_wait();
    const double wait = SDL_min(push, poll);
    return isinf(wait) ? -1 : wait;
}

static bool take_event(floop *loop)
{
    SDL_Event event;
    if (gathered <= 0 ||
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) != 1)
        return false;
    gathered--;
    pushed_events_count_arrival();
    polling_observe(&event);
    present_observe(loop, &event);
    listeners_begin_event(&event);
    return true;
}

static bool deliver(floop *loop, void *self)
{
    (void)self;
    while (!listeners_call_next(loop)) {
        if (!take_event(loop))
            return false;
    }
    return true;
}

int input_start(floop *loop)
{
    if (source)
        return 0;
    const int error = wake_start(loop);
    if (error)
        return error;
    source = floop_add_input(
        loop, &(floop_input){.name = "SDL events", .gather = gather, .deliver = deliver});
    if (!source) {
        wake_stop(loop);
        return floop_last_error();
    }
    polling_reset();
    pushed_events_start();
    return 0;
}

void input_stop(floop *loop)
{
    if (!source)
        return;
    floop_cancel(loop, source);
    source = 0;
    gathered = 0;
    listeners_end_event();
    connection_unwatch(loop);
    pushed_events_stop();
    wake_stop(loop);
}
