#include "world.h"

#include "chance.h"

#define SHIP_RADIUS 11.0F
#define SHIP_TURN_RATE 4.4F
#define SHIP_THRUST 420.0F
#define SHIP_DRAG 0.993F
#define SHIELD_SECONDS 2.5F
#define WRECK_SECONDS 1.5F
#define RELOAD_SECONDS 0.18F
#define SHOT_SECONDS 0.8F
#define SHOT_RADIUS 3.0F

static const struct {
    float radius, speed;
    int points;
} rock_kinds[] = {
    [ROCK_SMALL] = {14, 95, 100},
    [ROCK_MEDIUM] = {27, 65, 50},
    [ROCK_LARGE] = {48, 40, 20},
};

static void add_rock(struct world *world, enum rock_size size, struct vec position)
{
    const float haste = 1 + 0.1F * (float)(world->wave - 1);
    const float speed = rock_kinds[size].speed * haste * chance(&world->seed, 0.7F, 1.3F);
    const float heading = chance(&world->seed, 0, FULL_TURN);
    const float spin = chance(&world->seed, -1.2F, 1.2F);
    world->rocks[world->rock_count++] = (struct rock){
        .body.position = position,
        .body.velocity = vec_polar(heading, speed),
        .body.spin = spin,
        .body.radius = rock_kinds[size].radius,
        .size = size,
        .shape = world->seed,
    };
}

static void break_rock(struct world *world, struct rock *rock)
{
    const struct rock broken = *rock;
    *rock = world->rocks[--world->rock_count];
    world->score += rock_kinds[broken.size].points;
    sparks_burst(&world->sparks, &broken.body, (int)broken.body.radius);
    if (broken.size != ROCK_SMALL) {
        add_rock(world, broken.size - 1, broken.body.position);
        add_rock(world, broken.size - 1, broken.body.position);
    }
}

/* Breaks a rock that `body` touches, and returns whether there was one. */
static bool hit_rock(struct world *world, const struct body *body)
{
    for (int i = 0; i < world->rock_count; i++) {
        if (bodies_touch(&world->rocks[i].body, body)) {
            break_rock(world, &world->rocks[i]);
            return true;
        }
    }
    return false;
}

/* Rocks come in from the edges, so the shield is for a ship that waits there. */
static void start_wave(struct world *world)
{
    world->wave++;
    world->wave_age = 0;
    world->ship.shield = SHIELD_SECONDS;
    const float outside = -rock_kinds[ROCK_LARGE].radius;
    for (int i = 0; i < world->wave + 4 && i < MAX_WAVE_ROCKS; i++) {
        const float along = chance(&world->seed, 0, 1);
        add_rock(world, ROCK_LARGE,
                 i % 2 ? (struct vec){along * FIELD_WIDTH, outside}
                       : (struct vec){outside, along * FIELD_HEIGHT});
    }
}

static void launch_ship(struct world *world)
{
    world->ship = (struct ship){
        .body = {.position = FIELD_CENTRE, .angle = -FULL_TURN / 4, .radius = SHIP_RADIUS},
        .flying = true,
        .shield = SHIELD_SECONDS,
    };
}

static void wreck_ship(struct world *world)
{
    sparks_burst(&world->sparks, &world->ship.body, MAX_SPARKS / 2);
    world->ship = (struct ship){.wrecked = WRECK_SECONDS};
    world->lives--;
}

static void fire(struct world *world)
{
    const struct body *ship = &world->ship.body;
    for (int i = 0; i < MAX_SHOTS; i++) {
        if (world->shots[i].life <= 0) {
            world->shots[i] = (struct shot){
                .body.position = vec_add(ship->position, vec_polar(ship->angle, 2 * SHIP_RADIUS)),
                .body.velocity = vec_add(ship->velocity, vec_polar(ship->angle, SHOT_SPEED)),
                .body.radius = SHOT_RADIUS,
                .life = SHOT_SECONDS,
            };
            world->ship.reload = RELOAD_SECONDS;
            return;
        }
    }
}

static void fly_ship(struct world *world, struct controls controls)
{
    struct ship *ship = &world->ship;
    const struct vec push = vec_polar(ship->body.angle, SHIP_THRUST * STEP_SECONDS);
    ship->thrusting = controls.thrust;
    if (controls.thrust)
        ship->body.velocity = vec_add(ship->body.velocity, push);
    ship->body.velocity = vec_scale(ship->body.velocity, SHIP_DRAG);
    ship->body.spin = controls.turn * SHIP_TURN_RATE;
    body_step(&ship->body);

    ship->reload = count_down(ship->reload);
    if (controls.fire && ship->reload <= 0)
        fire(world);

    ship->shield = count_down(ship->shield);
    if (ship->shield <= 0 && hit_rock(world, &ship->body))
        wreck_ship(world);
}

static void wait_for_ship(struct world *world)
{
    world->ship.wrecked = count_down(world->ship.wrecked);
    if (world->ship.wrecked <= 0 && world->lives > 0)
        launch_ship(world);
}

static void step_shot(struct world *world, struct shot *shot)
{
    if (shot->life <= 0)
        return;
    body_step(&shot->body);
    shot->life = hit_rock(world, &shot->body) ? 0 : count_down(shot->life);
}

void world_start(struct world *world, unsigned seed, int lives)
{
    *world = (struct world){.seed = seed, .lives = lives};
    start_wave(world);
}

void world_step(struct world *world, struct controls controls)
{
    for (int i = 0; i < world->rock_count; i++)
        body_step(&world->rocks[i].body);
    for (int i = 0; i < MAX_SHOTS; i++)
        step_shot(world, &world->shots[i]);
    sparks_step(&world->sparks);

    if (world->ship.flying)
        fly_ship(world, controls);
    else
        wait_for_ship(world);

    world->wave_age += STEP_SECONDS;
    if (world->rock_count == 0)
        start_wave(world);
}

bool world_is_over(const struct world *world)
{
    return world->lives == 0 && world->ship.wrecked <= 0;
}
