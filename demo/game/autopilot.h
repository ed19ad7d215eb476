/* The pilot for --autoplay. */
#ifndef GAME_AUTOPILOT_H
#define GAME_AUTOPILOT_H

#include "world.h"

/* What to do in the next step: hunt the nearest rock. */
struct controls autopilot(const struct world *world);

#endif
