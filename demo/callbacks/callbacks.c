/* A clock under SDL3's main callbacks. It draws when something changes, and sleeps in between. */
#define SDL_MAIN_USE_CALLBACKS
#include <SDL3/SDL_main.h>
#include <frameloop/sdl3.h>

static SDL_Renderer *renderer;
static int seconds;
static SDL_Keycode last_key;

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    SDL_SetRenderDrawColor(renderer, 14, 17, 23, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderScale(renderer, 3, 3);
    SDL_SetRenderDrawColor(renderer, 70, 215, 150, 255);
    SDL_RenderDebugTextFormat(renderer, 12, 12, "Seconds   %d", seconds);
    SDL_RenderDebugTextFormat(renderer, 12, 28, "Last key  %s", SDL_GetKeyName(last_key));
    SDL_SetRenderDrawColor(renderer, 140, 150, 165, 255);
    SDL_RenderDebugText(renderer, 12, 52, "Escape quits");
}

static void redraw(floop *loop, const SDL_Event *event, void *data)
{
    floop_request_animation_frame(loop, draw, NULL);
}

static void tick(floop *loop, void *data)
{
    seconds++;
    floop_request_animation_frame(loop, draw, NULL);
}

static void key_pressed(floop *loop, const SDL_Event *event, void *data)
{
    last_key = event->key.key;
    if (last_key == SDLK_ESCAPE)
        floop_stop(loop);
    floop_request_animation_frame(loop, draw, NULL);
}

SDL_AppResult SDL_AppInit(void **appstate, int argc, char **argv)
{
    SDL_Window *window;
    if (!SDL_CreateWindowAndRenderer("Callbacks", 560, 216, 0, &window, &renderer))
        return SDL_APP_FAILURE;
    SDL_SetRenderVSync(renderer, 1);

    floop *loop = *appstate = floop_create(NULL);
    floop_sdl *sdl = floop_sdl_attach(loop, &(floop_sdl_options){.renderer = renderer});
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, key_pressed, NULL);
    floop_sdl_listen(sdl, SDL_EVENT_WINDOW_EXPOSED, redraw, NULL);
    floop_set_interval(loop, tick, 1000, NULL);
    floop_request_animation_frame(loop, draw, NULL);
    return sdl ? SDL_APP_CONTINUE : SDL_APP_FAILURE;
}

SDL_AppResult SDL_AppIterate(void *appstate)
{
    return floop_sdl_app_iterate(appstate);
}

SDL_AppResult SDL_AppEvent(void *appstate, SDL_Event *event)
{
    if (event->type == SDL_EVENT_QUIT)
        return SDL_APP_SUCCESS;
    return floop_sdl_app_event(event);
}

void SDL_AppQuit(void *appstate, SDL_AppResult result)
{
    if (result == SDL_APP_FAILURE)
        SDL_Log("%s", floop_last_error() ? floop_last_error_message() : SDL_GetError());
    floop_destroy(appstate);
}
