/* Slow motion: game time drops to a crawl, and then gathers speed again. */
#ifndef GAME_SLOW_MOTION_H
#define GAME_SLOW_MOTION_H

#include "game.h"

void slow_motion_start(struct game *game);

/* Goes back to full speed at once. */
void slow_motion_end(struct game *game);

#endif
