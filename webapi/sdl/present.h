/* Presents the windows after each frame. One window paces the loop by waiting for vsync, and the
 * others present without waiting. */
#ifndef WEBAPI_SDL_PRESENT_H
#define WEBAPI_SDL_PRESENT_H

#include "webapi/sdl/attachment.h"

/* Call these just after `sdl` has joined or left the list of attachments. */
void present_add(struct attachment *sdl);
void present_remove(struct attachment *sdl);

/* Asks SDL again for the rate of each window's display. */
void present_read_rates(void);

/* Tells the loop which window paces it, if the choice or that window's rate, visibility or vsync
 * has changed. */
void present_choose_display(floop *loop);

#endif
