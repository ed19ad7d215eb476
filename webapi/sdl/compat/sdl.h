/* Includes the SDL that the add-on is being built for, with its public header.
 *
 * The shared sources use SDL2's names, which SDL3 accepts for whatever it has only renamed. What
 * really differs is behind the other headers here, and sdl2/ and sdl3/ implement those. */
#ifndef WEBAPI_SDL_COMPAT_SDL_H
#define WEBAPI_SDL_COMPAT_SDL_H

#ifdef FOR_SDL3
#define SDL_ENABLE_OLD_NAMES
#include <frameloop/sdl3.h>
#else
#include <frameloop/sdl.h>
#endif

#endif
