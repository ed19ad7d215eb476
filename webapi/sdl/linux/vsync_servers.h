/* connection_open_vsync for each display server. The arguments are from a struct native_window. */
#ifndef WEBAPI_SDL_LINUX_VSYNC_SERVERS_H
#define WEBAPI_SDL_LINUX_VSYNC_SERVERS_H

#include "webapi/sdl/vsync_source.h"

struct vsync_source *x11_vsync_open(floop *loop, void *display, uint32_t window);
struct vsync_source *wayland_vsync_open(floop *loop, void *display, void *surface);

#endif
