/* Cocoa has no descriptor that tells of a window's input, so the loop looks for it: often while the
 * user is at work, and seldom otherwise. Each frame looks too. */
#include "webapi/sdl/connection.h"

#include <math.h>

#include "webapi/sdl/event_queue.h"

/* Input counts as under way for this long after an event. */
static const double ACTIVE_MS = 2000;
static const double FOCUSED_WAIT_MS = 25;
static const double UNFOCUSED_WAIT_MS = 100;

static double active_until;

int connection_watch(floop *loop, SDL_Window *window)
{
    (void)window;
    active_until = floop_now(loop) + ACTIVE_MS;
    return 0;
}

void connection_unwatch(floop *loop)
{
    (void)loop;
}

bool connection_is_quiet(void)
{
    return false;
}

double connection_pump(floop *loop)
{
    SDL_PumpEvents();
    if (!connection_has_display())
        return INFINITY;
    const double now = floop_now(loop);
    if (event_queue_count() > 0)
        active_until = now + ACTIVE_MS;
    if (now < active_until)
        return INPUT_POLL_MS;
    return SDL_GetKeyboardFocus() || SDL_GetMouseFocus() ? FOCUSED_WAIT_MS : UNFOCUSED_WAIT_MS;
}
