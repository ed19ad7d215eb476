/* Presents an SDL_Renderer, with or without waiting for vsync. */
#ifndef WEBAPI_SDL_RENDERER_H
#define WEBAPI_SDL_RENDERER_H

#include <frameloop/extend.h>

#include "webapi/sdl/compat/sdl.h"

/* A setting is 0 for off and 1 for on. SDL3 has others, such as -1 for adaptive vsync. */
struct renderer_vsync {
    int original; /* The setting that the program gave the renderer. */
    int current;
    int reported; /* What SDL said the setting was, when we last looked. */
    /* Whether vsync works. It also counts as off if the display has none, because SDL would then
     * sleep in its place. */
    floop_vsync found;
};

void renderer_read_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync);

/* Reads the setting again if the program has called SDL_RenderSetVSync. */
void renderer_notice_change(SDL_Renderer *renderer, struct renderer_vsync *vsync);

/* Waits for vsync only if `paces` is true, the program asked for vsync, and it works.
 * `has_events` is true if the display server or a host tells the vsync. */
void renderer_present(SDL_Renderer *renderer, struct renderer_vsync *vsync, bool paces,
                      bool has_events);

void renderer_restore_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync);

#endif
