/* Presents the windows after each frame. One window paces the loop by waiting for vsync, and the
 * others present without waiting. */
#ifndef WEBAPI_SDL_PRESENT_H
#define WEBAPI_SDL_PRESENT_H

#include "webapi/sdl/attachment.h"

/* Call these just after `sdl` has joined or left the list of attachments. */
void present_add(struct attachment *sdl);
void present_remove(struct attachment *sdl);

/* Call this for each event, since some of them change a window's display or visibility. */
void present_observe(floop *loop, const SDL_Event *event);

/* Call this after each pump. Returns the milliseconds after which to pump again, or INFINITY. */
double present_read_vsyncs(void);

/* Tells the loop which window paces it, if the choice or that window's rate, visibility or vsync
 * has changed. */
void present_choose_display(floop *loop);

#endif
