/* The game of docs/porting.md, on SDL alone. */
#include "game.h"

enum {
    BLINK_EVENT = SDL_USEREVENT,
    SKY_EVENT,
};

static Uint32 push_blink(Uint32 interval, void *data)
{
    SDL_PushEvent(&(SDL_Event){.type = BLINK_EVENT});
    return interval;
}

static int paint_sky(void *game)
{
    game_paint_sky(game);
    SDL_PushEvent(&(SDL_Event){.type = SKY_EVENT});
    return 0;
}

static void load_level(struct game *game)
{
    char *text = SDL_LoadFile(game->level_path, NULL);
    if (text)
        game_set_level(game, text);
    else
        SDL_Log("%s", SDL_GetError());
    SDL_free(text);
}

static void handle(struct game *game, const SDL_Event *event)
{
    if (event->type == SDL_QUIT)
        game->running = false;
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_p)
        game->paused = true;
    if (event->type == BLINK_EVENT)
        game_blink(game);
    if (event->type == SKY_EVENT)
        game_show_sky(game);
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

static void play(struct game *game)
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
        SDL_Delay(10);
    }
}

int main(int argc, char **argv)
{
    static struct game game;
    if (!game_open(&game, argc > 1 ? argv[1] : "level.txt"))
        return 1;

    const SDL_TimerID timer = SDL_AddTimer(250, push_blink, NULL);
    SDL_Thread *painter = SDL_CreateThread(paint_sky, "sky", &game);
    load_level(&game);
    play(&game);

    SDL_WaitThread(painter, NULL);
    SDL_RemoveTimer(timer);
    game_close(&game);
    return 0;
}
