/* Step 2 of docs/tutorial.md: input. */
#include <frameloop/sdl.h>

#define CELL 40 /* pixels */
#define COLUMNS 16
#define ROWS 9

struct game {
    SDL_Renderer *renderer;
    floop_sdl *sdl;
    int x, y; /* the player's cell */
};

static void fill_cell(SDL_Renderer *renderer, int x, int y, int inset, SDL_Color color)
{
    const int side = CELL - 2 * inset;
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, &(SDL_Rect){x * CELL + inset, y * CELL + inset, side, side});
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    struct game *game = data;
    SDL_SetRenderDrawColor(game->renderer, 14, 17, 23, 255);
    SDL_RenderClear(game->renderer);
    const int pulse = (int)(6 + 4 * SDL_sin(frame->time / 150));
    fill_cell(game->renderer, game->x, game->y, pulse, (SDL_Color){70, 215, 150, 255});
    floop_request_animation_frame(loop, draw, game);
}

static void quit(floop *loop, const SDL_Event *event, void *data)
{
    floop_stop(loop);
}

static void step_to(struct game *game, int x, int y)
{
    if (x < 0 || x >= COLUMNS || y < 0 || y >= ROWS)
        return;
    game->x = x;
    game->y = y;
}

static void move_player(floop *loop, const SDL_Event *event, void *data)
{
    struct game *game = data;
    const SDL_Keycode key = event->key.keysym.sym;
    step_to(game, game->x + (key == SDLK_RIGHT) - (key == SDLK_LEFT),
            game->y + (key == SDLK_DOWN) - (key == SDLK_UP));
}

int main(int argc, char **argv)
{
    struct game game = {.x = 8, .y = 4};
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("Coins", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          COLUMNS * CELL, ROWS * CELL, 0);
    game.renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!game.renderer) {
        SDL_Log("cannot open a window: %s", SDL_GetError());
        return 1;
    }

    floop *loop = floop_create(NULL);
    game.sdl = floop_sdl_attach(loop, &(floop_sdl_options){.renderer = game.renderer});
    floop_sdl_listen(game.sdl, SDL_QUIT, quit, NULL);
    floop_request_animation_frame(loop, draw, &game);
    floop_sdl_listen(game.sdl, SDL_KEYDOWN, move_player, &game);
    const int error = floop_run(loop);
    if (error)
        SDL_Log("%s", floop_last_error_message());

    floop_destroy(loop);
    SDL_DestroyRenderer(game.renderer);
    SDL_Quit();
    return error != 0;
}
