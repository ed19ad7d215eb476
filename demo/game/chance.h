/* Seeded chance: the same seed gives the same game. */
#ifndef GAME_CHANCE_H
#define GAME_CHANCE_H

#include <stdlib.h>

/* The next number from `low` to `high`. */
static inline float chance(unsigned *seed, float low, float high)
{
    return low + (high - low) * (float)rand_r(seed) / (float)RAND_MAX;
}

#endif
