/* In a page there is no connection to watch. SDL's own handlers push each event as the browser
 * gives it, and a push wakes the loop. */
#include "webapi/sdl/connection.h"

#include <math.h>

static bool has_stopped_sleeps;

/* SDL would hand the thread to the browser in each present, in the middle of our frame. */
int connection_watch(floop *loop, SDL_Window *window)
{
    (void)loop;
    (void)window;
    if (SDL_GetHintBoolean(SDL_HINT_EMSCRIPTEN_ASYNCIFY, SDL_TRUE))
        has_stopped_sleeps = SDL_SetHint(SDL_HINT_EMSCRIPTEN_ASYNCIFY, "0");
    return 0;
}

void connection_unwatch(floop *loop)
{
    (void)loop;
    if (has_stopped_sleeps)
        SDL_SetHint(SDL_HINT_EMSCRIPTEN_ASYNCIFY, "1");
    has_stopped_sleeps = false;
}

bool connection_is_quiet(void)
{
    return true;
}

double connection_pump(floop *loop)
{
    (void)loop;
    SDL_PumpEvents();
    return INFINITY;
}
