/* <frameloop/sdl.hpp> for SDL3. Link frameloop-sdl3. */
#ifndef FRAMELOOP_SDL3_HPP
#define FRAMELOOP_SDL3_HPP

/* This one must come first, as it chooses the SDL. */
#include <frameloop/sdl3.h>

#include <frameloop/sdl.hpp>

#endif
