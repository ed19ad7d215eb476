/* Presenting an SDL_Renderer with or without waiting for vsync. */
#ifndef WEBAPI_SDL_RENDERER_H
#define WEBAPI_SDL_RENDERER_H

#include <stdbool.h>

#include <SDL.h>

#include <frameloop/extend.h>

struct renderer_vsync {
    bool original; /* as the program made the renderer */
    bool current;
    floop_vsync found; /* off also if the display has none, and SDL would sleep in its place */
};

struct renderer_vsync renderer_read_vsync(SDL_Renderer *renderer);

/* Waits for vsync only if `paces`, and the program asked for it, and it is real. */
void renderer_present(SDL_Renderer *renderer, struct renderer_vsync *vsync, bool paces);

void renderer_restore_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync);

#endif
