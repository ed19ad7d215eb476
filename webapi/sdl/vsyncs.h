/* Opens, reads and closes each window's source of vsync events. */
#ifndef WEBAPI_SDL_VSYNCS_H
#define WEBAPI_SDL_VSYNCS_H

#include "webapi/sdl/attachment.h"

/* Opens the window's source when it first needs one, or closes it if the hint forbids events. */
void vsyncs_seek(struct attachment *sdl);
void vsyncs_close(struct attachment *sdl);

/* Closes the source if SDL has replaced the server's window. The attachment must be intact. */
void vsyncs_close_if_stale(struct attachment *sdl);

/* True if the window wants vsync and has events for it. */
bool vsyncs_pace(const struct attachment *sdl);

/* Call this after each pump. Returns the milliseconds after which to pump again, or INFINITY. */
double vsyncs_read(void);

/* Call this for each change of a window. */
void vsyncs_observe(const SDL_WindowEvent *event, Uint32 change);

#endif
