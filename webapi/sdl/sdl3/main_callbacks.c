/* The calls for SDL_AppIterate and SDL_AppEvent. */
#include <frameloop/extend.h>

#include "webapi/sdl/pump.h"
#include "webapi/sdl/sdl3/inbox.h"
#include "webapi/sdl/sdl3/turns.h"

static SDL_AppResult take_turn(floop *loop)
{
    turns_begin_ours();
    const int error = floop_run(loop);
    const bool has_yielded = turns_end_ours();
    if (error) {
        floop_fail(error, "floop_sdl_app_iterate: the loop cannot be run from inside a callback");
        return SDL_APP_FAILURE;
    }
    return has_yielded ? SDL_APP_CONTINUE : SDL_APP_SUCCESS;
}

SDL_AppResult floop_sdl_app_iterate(floop *loop)
{
    if (floop_check(loop, "floop_sdl_app_iterate") < 0)
        return SDL_APP_FAILURE;
    /* This attachment keeps the run going, and watches SDL's queue even if the program has none. */
    floop_sdl *watcher = floop_sdl_attach(loop, NULL);
    if (!watcher)
        return SDL_APP_FAILURE;
    floop_keep_alive(loop, floop_sdl_id(watcher), true);
    SDL_AppResult result = SDL_APP_CONTINUE;
    /* A live resize calls the app from any pump, even that of a run in SDL_AppInit. */
    if (turns_is_ours() || pump_is_running())
        turns_owe_sdl();
    else
        result = take_turn(loop);
    floop_sdl_detach(watcher);
    return result;
}

SDL_AppResult floop_sdl_app_event(const SDL_Event *event)
{
    if (!event)
        floop_fail(FLOOP_EINVAL, "floop_sdl_app_event: the event is NULL");
    else if (!inbox_add(event))
        floop_fail(FLOOP_ENOMEM, "floop_sdl_app_event: out of memory");
    else
        return SDL_APP_CONTINUE;
    return SDL_APP_FAILURE;
}
