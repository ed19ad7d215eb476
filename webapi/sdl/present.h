/* Presenting: which window paces the loop, and which ones wait for vsync. */
#ifndef WEBAPI_SDL_PRESENT_H
#define WEBAPI_SDL_PRESENT_H

#include "webapi/sdl/attachment.h"

/* Call these after the list of attachments has changed. */
void present_add(struct attachment *sdl);
void present_remove(struct attachment *sdl);

/* Asks SDL again for the rate of each window's display. */
void present_read_rates(void);

/* Tells the loop which window paces it, if that, its rate or its visibility has changed. */
void present_choose_display(floop *loop);

#endif
