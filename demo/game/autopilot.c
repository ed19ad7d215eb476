#include "autopilot.h"

#define FIRING_RANGE 400.0F
#define CHASE_BEYOND 210.0F
#define ON_TARGET 0.2F /* radians */

static float distance(const struct body *a, const struct body *b)
{
    return vec_length(vec_sub(a->position, b->position));
}

static const struct body *nearest_rock(const struct world *world)
{
    const struct body *ship = &world->ship.body;
    const struct body *nearest = &world->rocks[0].body;
    for (int i = 1; i < world->rock_count; i++) {
        if (distance(&world->rocks[i].body, ship) < distance(nearest, ship))
            nearest = &world->rocks[i].body;
    }
    return nearest;
}

struct controls autopilot(const struct world *world)
{
    const struct body *ship = &world->ship.body;
    const struct body *rock = nearest_rock(world);
    const float range = distance(rock, ship);

    /* Aim at where the rock will be when the shot gets there. */
    const struct vec lead = vec_scale(vec_sub(rock->velocity, ship->velocity), range / SHOT_SPEED);
    const struct vec aim = vec_add(vec_sub(rock->position, ship->position), lead);
    const float off = remainderf(vec_angle(aim) - ship->angle, FULL_TURN);
    const bool on_target = fabsf(off) < ON_TARGET;

    return (struct controls){
        .turn = fmaxf(-1, fminf(1, off / ON_TARGET * 2)),
        .thrust = on_target && range > CHASE_BEYOND,
        .fire = on_target && range < FIRING_RANGE,
    };
}
