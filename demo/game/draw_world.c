#include "draw_world.h"

#include "chance.h"

#define ROCK_CORNERS 9
#define SHIELD_CORNERS 14
#define SUN_ANGLE (-2.3F)

static const SDL_Color hull_color = {120, 245, 255, 255};
static const SDL_Color fire_color = {255, 190, 90, 255};
static const SDL_Color white_hot = {255, 255, 255, 255};
static const SDL_Color rock_colors[] = {
    [ROCK_SMALL] = {255, 170, 110, 255},
    [ROCK_MEDIUM] = {255, 110, 190, 255},
    [ROCK_LARGE] = {175, 140, 255, 255},
};

/* A point on a body: `angle` from its nose, and `reach` times its radius from its centre. */
static struct vec point_on(const struct body *body, float angle, float reach)
{
    return vec_add(body->position, vec_polar(body->angle + angle, reach * body->radius));
}

static SDL_Color lit(SDL_Color color, float facing)
{
    const float light = 0.27F + 0.19F * cosf(facing - SUN_ANGLE);
    return (SDL_Color){(Uint8)((float)color.r * light), (Uint8)((float)color.g * light),
                       (Uint8)((float)color.b * light), color.a};
}

static void draw_rock(struct neon *neon, const struct rock *rock, float alpha)
{
    const struct body body = body_during_step(rock->body, alpha);
    const SDL_Color color = rock_colors[rock->size];
    const float facet = FULL_TURN / ROCK_CORNERS;
    unsigned shape = rock->shape;

    struct vec corners[ROCK_CORNERS];
    for (int i = 0; i < ROCK_CORNERS; i++)
        corners[i] = point_on(&body, facet * (float)i, chance(&shape, 0.78F, 1.12F));
    const struct vec peak = point_on(&body, chance(&shape, 0, FULL_TURN), 0.22F);

    for (int i = 0; i < ROCK_CORNERS; i++)
        neon_triangle(neon, peak, corners[i], corners[(i + 1) % ROCK_CORNERS],
                      lit(color, body.angle + facet * (float)i));
    neon_outline(neon, corners, ROCK_CORNERS, color);
}

void draw_hull(struct neon *neon, const struct body *ship)
{
    const struct vec nose = point_on(ship, 0, 1.8F);
    const struct vec right = point_on(ship, 2.35F, 1.6F);
    const struct vec tail = point_on(ship, FULL_TURN / 2, 0.5F);
    const struct vec left = point_on(ship, -2.35F, 1.6F);
    neon_triangle(neon, nose, right, tail, lit(hull_color, ship->angle + 1));
    neon_triangle(neon, nose, left, tail, lit(hull_color, ship->angle - 1));
    neon_outline(neon, (struct vec[]){nose, right, tail, left}, 4, hull_color);
}

static void draw_flame(struct neon *neon, const struct body *ship, float time)
{
    const float length = 2.6F + 0.5F * sinf(time * 70);
    neon_triangle(neon, point_on(ship, 2.6F, 0.9F), point_on(ship, -2.6F, 0.9F),
                  point_on(ship, FULL_TURN / 2, length), fire_color);
}

static void draw_shield(struct neon *neon, const struct body *ship, float seconds_left)
{
    struct vec corners[SHIELD_CORNERS];
    for (int i = 0; i < SHIELD_CORNERS; i++)
        corners[i] = point_on(ship, FULL_TURN / SHIELD_CORNERS * (float)i, 2.6F);
    neon_outline(neon, corners, SHIELD_CORNERS, faded(hull_color, seconds_left / 4));
}

static void draw_ship(struct neon *neon, const struct world *world, float alpha)
{
    const struct body body = body_during_step(world->ship.body, alpha);
    if (world->ship.thrusting)
        draw_flame(neon, &body, world->wave_age);
    if (world->ship.shield > 0)
        draw_shield(neon, &body, world->ship.shield);
    draw_hull(neon, &body);
}

/* The path of a body's last few hundredths of a second. */
static void draw_trail(struct neon *neon, struct body body, float width, SDL_Color color)
{
    neon_streak(neon, vec_sub(body.position, vec_scale(body.velocity, 0.04F)), body.position, width,
                color);
}

static void draw_shot(struct neon *neon, const struct shot *shot, float alpha)
{
    const struct body body = body_during_step(shot->body, alpha);
    draw_trail(neon, body, 6, faded(hull_color, 0.6F));
    draw_trail(neon, body, 2, white_hot);
}

void draw_world(struct neon *neon, const struct world *world, float alpha)
{
    for (int i = 0; i < world->rock_count; i++)
        draw_rock(neon, &world->rocks[i], alpha);
    for (int i = 0; i < MAX_SPARKS; i++) {
        const struct spark *spark = &world->sparks.all[i];
        if (spark->life > 0)
            draw_trail(neon, body_during_step(spark->body, alpha), 2,
                       faded(fire_color, 2.5F * spark->life));
    }
    for (int i = 0; i < MAX_SHOTS; i++) {
        if (world->shots[i].life > 0)
            draw_shot(neon, &world->shots[i], alpha);
    }
    if (world->ship.flying)
        draw_ship(neon, world, alpha);
}
