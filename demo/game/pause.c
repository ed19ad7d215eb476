/* The pause screen. It stops game time and asks for no frames, so the process sleeps. */
#include "scene.h"

static void resume(floop *loop, const floop_event *event, void *game)
{
    scene_switch(game, &play_scene);
}

static void leave(floop *loop, const floop_event *event, void *game)
{
    scene_switch(game, &menu_scene);
}

static void enter(struct game *game, floop_signal *signal)
{
    floop_timeline_pause(game->time);
    const floop_listen_options in_scene = {.signal = signal};
    floop_listen(game->actions, "select", resume, &in_scene, game);
    floop_listen(game->actions, "back", resume, &in_scene, game);
    floop_listen(game->actions, "leave", leave, &in_scene, game);
}

static void draw(const struct game *game)
{
    play_scene.draw(game);
    view_pause(game->view);
}

const struct scene pause_scene = {.name = "paused", .enter = enter, .draw = draw, .still = true};
