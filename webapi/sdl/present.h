/* Presents the windows after each frame. One window paces the loop by waiting for vsync, and the
 * others present without waiting. */
#ifndef WEBAPI_SDL_PRESENT_H
#define WEBAPI_SDL_PRESENT_H

#include "webapi/sdl/attachment.h"

/* `sdl` is NULL if no window paces. */
void present_set_pacing(struct attachment *sdl);

/* These are a floop_display's `before_present` and `present`. */
void present_other_windows(floop *loop, void *self);
bool present_pacing_window(floop *loop, void *self);

#endif
