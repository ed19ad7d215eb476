#include "app.h"

#define SDL_MAIN_HANDLED
#include <SDL3/SDL_main.h>

static struct app {
    floop *loop;
    app_event_fn *on_event;
    int iterations;
    SDL_AppResult result;
} app;

static SDL_AppResult init(void **state, int argc, char **argv)
{
    return SDL_APP_CONTINUE;
}

static SDL_AppResult iterate(void *state)
{
    app.iterations++;
    return floop_sdl_app_iterate(app.loop);
}

static SDL_AppResult pass_on(void *state, SDL_Event *event)
{
    return app.on_event(event);
}

static void quit(void *state, SDL_AppResult result)
{
    app.result = result;
    destroy_loop();
    stop_sdl();
}

SDL_AppResult run_app(floop *loop, app_event_fn *on_event)
{
    app = (struct app){.loop = loop, .on_event = on_event};
    SDL_EnterAppMainCallbacks(0, NULL, init, iterate, pass_on, quit);
    return app.result;
}

int app_iterations(void)
{
    return app.iterations;
}
