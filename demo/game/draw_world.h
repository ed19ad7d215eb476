/* How the world looks. */
#ifndef GAME_DRAW_WORLD_H
#define GAME_DRAW_WORLD_H

#include "neon.h"
#include "world.h"

/* Draws everything as it was when `alpha` of the last step had passed. */
void draw_world(struct neon *neon, const struct world *world, float alpha);

/* Draws a ship; the body's radius sets its size. */
void draw_hull(struct neon *neon, const struct body *ship);

#endif
