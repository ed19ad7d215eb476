#include "scene.h"

static void request_frame(struct game *game);

static void run_frame(floop *loop, const floop_frame *frame, void *data)
{
    struct game *game = data;
    const struct scene *scene = game->scene;
    if (!scene->still)
        request_frame(game); /* first, so that it is cancelled if a step ends the scene */
    if (scene->step) {
        const double ms = scene->in_game_time ? floop_timeline_elapsed(game->time) : frame->delta;
        int due = floop_fixed_step_advance(&game->clock, ms);
        for (; due > 0 && game->scene == scene; due--)
            scene->step(game);
    }
    game->scene->draw(game);
}

static void request_frame(struct game *game)
{
    const floop_id request = floop_request_animation_frame(game->loop, run_frame, game);
    floop_bind(game->loop, request, scene_signal(game));
}

static void redraw(floop *loop, const floop_event *event, void *game)
{
    request_frame(game);
}

void scene_switch(struct game *game, const struct scene *next)
{
    floop_controller *controller = floop_controller_create(game->loop);
    if (!controller) {
        game_fail(game, floop_last_error_message());
        return;
    }
    floop_abort(game->scene_controller);
    floop_controller_release(game->scene_controller);
    game->scene_controller = controller;
    game->scene = next;

    const floop_listen_options in_scene = {.signal = scene_signal(game)};
    if (next->still)
        floop_listen(game->actions, "exposed", redraw, &in_scene, game);
    request_frame(game);
    view_set_title(game->view, next->name);
    next->enter(game, in_scene.signal);
}

floop_signal *scene_signal(const struct game *game)
{
    return floop_controller_signal(game->scene_controller);
}
