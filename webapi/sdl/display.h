/* Chooses the window that paces the loop, and tells the loop of its rate, visibility and vsync. */
#ifndef WEBAPI_SDL_DISPLAY_H
#define WEBAPI_SDL_DISPLAY_H

#include "webapi/sdl/attachment.h"

/* Call these just after `sdl` has joined or left the list of attachments. */
void display_add(struct attachment *sdl);
void display_remove(struct attachment *sdl);

/* Call this for each event, since some of them change a window's display or visibility. */
void display_observe(floop *loop, const SDL_Event *event);

/* Call this after each pump. It tells the loop only of a change. */
void display_choose(floop *loop);

#endif
