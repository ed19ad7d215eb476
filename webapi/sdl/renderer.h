/* Presents an SDL_Renderer, with or without waiting for vsync. */
#ifndef WEBAPI_SDL_RENDERER_H
#define WEBAPI_SDL_RENDERER_H

#include <stdbool.h>

#include <SDL.h>

#include <frameloop/extend.h>

struct renderer_vsync {
    bool original; /* The setting that the program gave the renderer. */
    bool current;
    /* Whether vsync works. It also counts as off if the display has none, because SDL would then
     * sleep in its place. */
    floop_vsync found;
};

struct renderer_vsync renderer_read_vsync(SDL_Renderer *renderer);

/* Waits for vsync only if `paces` is true, the program asked for vsync, and it works. */
void renderer_present(SDL_Renderer *renderer, struct renderer_vsync *vsync, bool paces);

void renderer_restore_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync);

#endif
