/* The connection to the X11 or Wayland server, on whose descriptor the loop sleeps. */
#ifndef WEBAPI_SDL_CONNECTION_H
#define WEBAPI_SDL_CONNECTION_H

#include <string.h>

#include <frameloop/sdl.h>

enum connection_kind {
    CONNECTION_NONE, /* no window is attached, or its driver has no descriptor that we know of */
    CONNECTION_X11,
    CONNECTION_WAYLAND,
};

/* Watches the connection that `window` uses, unless one is watched already. */
int connection_watch(floop *loop, SDL_Window *window);
void connection_unwatch(floop *loop);

enum connection_kind connection_kind(void);

/* Whether SDL's video driver has a real screen and input, with or without a descriptor. */
static inline bool connection_has_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return driver && strcmp(driver, "dummy") != 0 && strcmp(driver, "offscreen") != 0;
}

#endif
