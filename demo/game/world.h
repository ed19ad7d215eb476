/* The rules of the game. They know no clock, loop or window: the same seed and the same controls,
 * step by step, give the same game. Lengths are pixels, and times are seconds. */
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include <stdbool.h>

#include "body.h"
#include "sparks.h"

enum {
    MAX_WAVE_ROCKS = 12,
    MAX_ROCKS = MAX_WAVE_ROCKS * 4, /* each splits in two, twice */
    MAX_SHOTS = 8,
    SHOT_SPEED = 560,
};

/* What the pilot is doing. */
struct controls {
    float turn; /* from -1, left, to 1, right */
    bool thrust;
    bool fire;
};

enum rock_size {
    ROCK_SMALL,
    ROCK_MEDIUM,
    ROCK_LARGE,
};

struct rock {
    struct body body;
    enum rock_size size;
    unsigned shape; /* a seed for its outline */
};

struct shot {
    struct body body;
    float life; /* 0 if the slot is free */
};

struct ship {
    struct body body;
    bool flying;
    bool thrusting;
    float wrecked; /* time left until the next ship comes, or the game ends */
    float shield;  /* time left in which rocks pass through it */
    float reload;  /* time left until it can fire */
};

struct world {
    unsigned seed;
    int score;
    int wave;
    int lives;
    float wave_age;
    struct ship ship;
    struct rock rocks[MAX_ROCKS];
    int rock_count;
    struct shot shots[MAX_SHOTS];
    struct sparks sparks;
};

/* Starts a game. With no lives there is no ship, and the rocks just drift. */
void world_start(struct world *world, unsigned seed, int lives);

/* Moves on by one step of 1 / STEPS_PER_SECOND. */
void world_step(struct world *world, struct controls controls);

/* Whether the last ship is lost and its wreck has burnt out. */
bool world_is_over(const struct world *world);

#endif
