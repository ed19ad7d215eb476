/* Stage 3 of docs/porting.md: frameloop reads the events, paces the frames and presents. */
#include <frameloop/sdl.h>

#include "game.h"

static floop_sdl *sdl;

static void blink(floop *loop, void *game)
{
    game_blink(game);
}

static floop_result paint_sky(floop_work *work, void *game)
{
    game_paint_sky(game);
    return floop_nothing();
}

static floop_result make_sky(floop *loop, void *game)
{
    const floop_result painted = floop_await(floop_run_work(loop, paint_sky, game, NULL));
    if (!painted.error)
        game_show_sky(game);
    return painted;
}

static floop_result load_level(floop *loop, void *data)
{
    struct game *game = data;
    const floop_result file = floop_await(floop_read_file(loop, game->level_path, NULL));
    if (!file.error)
        game_set_level(game, file.bytes);
    return file;
}

static void handle(floop *loop, const SDL_Event *event, void *data)
{
    struct game *game = data;
    if (event->type == SDL_QUIT)
        floop_stop(loop);
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_p)
        game->paused = true;
}

static void fade_in(floop *loop, struct game *game)
{
    for (double ms = 0; ms < 300 && !floop_await(floop_next_frame(loop, NULL)).error;) {
        game_draw(game, ms / 300);
        ms += floop_current_frame(loop)->delta;
    }
}

static void pause_menu(struct game *game)
{
    game_draw(game, 0.5);
    floop_await(floop_sdl_next_key(sdl, NULL));
    game->paused = false;
}

static floop_result play(floop *loop, void *data)
{
    struct game *game = data;
    fade_in(loop, game);
    while (!floop_await(floop_next_frame(loop, NULL)).error) {
        if (game->paused) {
            pause_menu(game);
            continue;
        }
        game_update(game, floop_current_frame(loop)->delta);
        game_draw(game, 1);
    }
    return floop_nothing();
}

int main(int argc, char **argv)
{
    static struct game game;
    if (!game_open(&game, argc > 1 ? argv[1] : "level.txt"))
        return 1;

    floop *loop = floop_create(NULL);
    floop_set_interval(loop, blink, 250, &game);
    floop_async(loop, make_sky, &game);
    floop_async(loop, load_level, &game);
    sdl = floop_sdl_attach(loop, &(floop_sdl_options){.renderer = game.renderer});
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, handle, &game);
    floop_async(loop, play, &game);
    const int error = floop_run(loop);

    floop_destroy(loop);
    game_close(&game);
    return error != 0;
}
