/* The keyboard, gamepads and the window, turned into the game's actions and held controls. */
#ifndef GAME_INPUT_H
#define GAME_INPUT_H

#include <frameloop/sdl.h>

#include "game.h"

/* Listens to the window, and detaches it when the game quits. Returns false if `sdl` is NULL or a
 * call fails. */
bool input_listen(struct game *game, floop_sdl *sdl);

#endif
