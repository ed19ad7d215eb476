/* The loading screen: it animates while the skies are painted and the high score is read. */
#include <stdlib.h>

#include "scene.h"

struct sky_job {
    struct game *game;
    int number;
};

/* On a pool thread. */
static floop_result paint_sky(floop_work *work, void *data)
{
    const struct sky_job *job = data;
    struct sky *sky = sky_create(job->number, job->game->sky_width, job->game->sky_height);
    if (!sky)
        return floop_error(FLOOP_ENOMEM, "there is no memory for the sky");
    for (int y = 0; y < sky->height && !floop_work_aborted(work); y++) {
        sky_paint_row(sky, y);
        floop_work_progress(work, (y + 1.0) / sky->height);
    }
    return floop_pointer(sky, free);
}

static void show_progress(floop *loop, double painted, void *data)
{
    const struct sky_job *job = data;
    job->game->loaded = (job->number + painted) / SKY_COUNT;
}

static floop_result load(floop *loop, void *data)
{
    struct game *game = data;
    floop_await(high_score_load(loop, &game->high_score));

    for (struct sky_job job = {.game = game}; job.number < SKY_COUNT; job.number++) {
        const floop_result sky = floop_await(
            floop_run_work_with_progress(loop, paint_sky, show_progress, &job, scene_signal(game)));
        if (sky.error)
            return sky;
        view_add_sky(game->view, sky.pointer);
    }
    scene_switch(game, &menu_scene);
    return floop_nothing();
}

static floop_result on_failure(floop *loop, floop_result error, void *game)
{
    if (error.error != FLOOP_EABORTED)
        game_fail(game, error.message);
    return floop_nothing();
}

static void quit(floop *loop, const floop_event *event, void *game)
{
    game_quit(game);
}

static void enter(struct game *game, floop_signal *signal)
{
    floop_listen(game->actions, "back", quit, &(floop_listen_options){.signal = signal}, game);
    floop_catch(floop_async(game->loop, load, game), on_failure, game);
}

static void draw(const struct game *game)
{
    view_loading(game->view, game->loaded, floop_current_frame(game->loop)->time);
}

const struct scene loading_scene = {.name = "loading", .enter = enter, .draw = draw};
