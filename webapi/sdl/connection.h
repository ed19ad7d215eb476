/* Watches SDL's connection to the display server, so that the loop can sleep until input arrives.
 * Each system's folder implements this. One with nothing to watch reports CONNECTION_NONE, and the
 * loop then polls for input. */
#ifndef WEBAPI_SDL_CONNECTION_H
#define WEBAPI_SDL_CONNECTION_H

#include <string.h>

#include "webapi/sdl/vsync_source.h"

enum connection_kind {
    CONNECTION_NONE, /* No window is attached, or we know no way to watch its driver. */
    CONNECTION_X11,
    CONNECTION_WAYLAND,
};

/* Watches the connection that `window` uses, unless one is watched already. Returns 0, also if
 * there is none to watch, or sets the last error and returns its code. */
int connection_watch(floop *loop, SDL_Window *window);
void connection_unwatch(floop *loop);

enum connection_kind connection_kind(void);

/* True if a connection is watched, and has nothing unread. */
bool connection_is_quiet(void);

/* The server's own window, or 0. SDL replaces it at times, as to add OpenGL. */
uintptr_t connection_native_window(SDL_Window *window);

/* Returns NULL if the window's server, or this machine's libraries, offer no vsync events. */
struct vsync_source *connection_open_vsync(floop *loop, SDL_Window *window);

/* Call this just before each SDL_PumpEvents. `may_sleep` is false if the loop is sure to pump again
 * before it sleeps. A pump may miss input that another thread is about to read, so this returns the
 * milliseconds after which to pump again, or INFINITY. */
double connection_before_pump(bool may_sleep);

/* True if SDL's video driver has a real screen and input, whether or not it can be watched. */
static inline bool connection_has_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return driver && strcmp(driver, "dummy") != 0 && strcmp(driver, "offscreen") != 0;
}

#endif
