/* Something round that drifts and spins through a field whose edges wrap. */
#ifndef GAME_BODY_H
#define GAME_BODY_H

#include <stdbool.h>

#include "vec.h"

enum {
    FIELD_WIDTH = 800,
    FIELD_HEIGHT = 560,
    STEPS_PER_SECOND = 120,
};

#define STEP_SECONDS (1.0F / STEPS_PER_SECOND)
#define FIELD_CENTRE ((struct vec){FIELD_WIDTH / 2.0F, FIELD_HEIGHT / 2.0F})

struct body {
    struct vec position, velocity;
    float angle, spin;
    float radius;
};

/* Moves it by one step. Once wholly past an edge, it comes back from the other. */
void body_step(struct body *body);

/* Where it was when `alpha` of its last step had passed. */
struct body body_during_step(struct body body, float alpha);

bool bodies_touch(const struct body *a, const struct body *b);

/* What is left of a countdown after one step. */
float count_down(float seconds);

#endif
