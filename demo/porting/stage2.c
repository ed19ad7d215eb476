/* Stage 2 of docs/porting.md: frameloop also loads the level and paints the sky. */
#include <frameloop/frameloop.h>

#include "game.h"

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

static void handle(struct game *game, const SDL_Event *event)
{
    if (event->type == SDL_QUIT)
        game->running = false;
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_p)
        game->paused = true;
}

static void fade_in(struct game *game)
{
    for (const Uint32 start = SDL_GetTicks(); SDL_GetTicks() - start < 300;) {
        game_draw(game, (SDL_GetTicks() - start) / 300.0);
        SDL_RenderPresent(game->renderer);
        SDL_Delay(10);
    }
}

static void pause_menu(struct game *game)
{
    game_draw(game, 0.5);
    SDL_RenderPresent(game->renderer);
    for (SDL_Event event; game->running && SDL_WaitEvent(&event);) {
        handle(game, &event);
        if (event.type == SDL_KEYDOWN && !event.key.repeat)
            break;
    }
    game->paused = false;
}

static void play(floop *loop, struct game *game)
{
    fade_in(game);
    Uint32 before = SDL_GetTicks();
    while (game->running) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            handle(game, &event);
        if (game->paused) {
            pause_menu(game);
            before = SDL_GetTicks();
        }
        const Uint32 now = SDL_GetTicks();
        game_update(game, now - before);
        before = now;
        game_draw(game, 1);
        SDL_RenderPresent(game->renderer);
        floop_run_for(loop, 10);
    }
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
    play(loop, &game);

    floop_destroy(loop);
    game_close(&game);
    return 0;
}
