/* The game itself. */
#include "autopilot.h"
#include "scene.h"
#include "slow_motion.h"

static void offer_score(floop *loop, void *data)
{
    struct game *game = data;
    game->last_score = game->world.score;
    high_score_offer(loop, &game->high_score, game->world.score);
}

static void pause_game(floop *loop, const floop_event *event, void *game)
{
    scene_switch(game, &pause_scene);
}

/* A tap can be over before any step has seen the key held. */
static void remember_tap(floop *loop, const floop_event *event, void *data)
{
    struct game *game = data;
    game->fire_tapped = true;
}

static void enter(struct game *game, floop_signal *signal)
{
    floop_timeline_resume(game->time);
    const floop_listen_options in_scene = {.signal = signal};
    floop_listen(game->actions, "fire", remember_tap, &in_scene, game);
    floop_listen(game->actions, "select", pause_game, &in_scene, game);
    floop_listen(game->actions, "back", pause_game, &in_scene, game);
    if (!game->autoplay)
        floop_listen(game->actions, "away", pause_game, &in_scene, game);

    /* However play ends: by a pause, by the last ship or by closing the window. */
    floop_on_abort(signal, offer_score, game);
}

static void step(struct game *game)
{
    struct controls controls = game->autoplay ? autopilot(&game->world) : game->held;
    controls.fire |= game->fire_tapped;
    game->fire_tapped = false;

    const int wave = game->world.wave;
    const int lives = game->world.lives;
    world_step(&game->world, controls);
    if (game->world.lives < lives)
        slow_motion_start(game);
    if (game->world.wave != wave)
        offer_score(game->loop, game);
    if (world_is_over(&game->world))
        scene_switch(game, &menu_scene);
}

static void draw(const struct game *game)
{
    view_world(game->view, &game->world, game->clock.alpha);
    view_slow_motion(game->view, floop_timeline_rate(game->time));
    view_status(game->view, &game->world, game->high_score.best);
}

const struct scene play_scene = {
    .name = "playing", .enter = enter, .step = step, .draw = draw, .in_game_time = true};
