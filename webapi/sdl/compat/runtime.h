/* Asks about the SDL that is running, its threads and its joysticks. */
#ifndef WEBAPI_SDL_COMPAT_RUNTIME_H
#define WEBAPI_SDL_COMPAT_RUNTIME_H

#include "webapi/sdl/compat/sdl.h"

/* SDL2 and SDL3 export many of the same names. So in a program that links both, our calls may reach
 * the wrong one. Returns 0, or then sets the last error, naming `call`, and returns its code. */
int runtime_check_version(const char *call);

/* True for SDL3, and for sdl2-compat, which is SDL2's API on top of it. */
bool runtime_is_sdl3(void);

SDL_threadID runtime_thread_id(void);

bool runtime_has_open_joystick(void);

#endif
