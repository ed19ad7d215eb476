/* Step 6 of docs/tutorial.md, mended: the slow work runs on the thread pool. */
#include <frameloop/sdl.h>

#define CELL 40 /* pixels */
#define COLUMNS 16
#define ROWS 9

struct game {
    SDL_Renderer *renderer;
    floop_sdl *sdl;
    int x, y; /* the player's cell */
    bool coins[ROWS][COLUMNS];
    int drops;
    const char *level_path;
    bool walls[ROWS][COLUMNS];
    floop_controller *round; /* NULL between rounds */
};

static void fill_cell(SDL_Renderer *renderer, int x, int y, int inset, SDL_Color color)
{
    const int side = CELL - 2 * inset;
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, &(SDL_Rect){x * CELL + inset, y * CELL + inset, side, side});
}

static void draw_board(const struct game *game)
{
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            if (game->coins[y][x])
                fill_cell(game->renderer, x, y, 13, (SDL_Color){250, 190, 60, 255});
            if (game->walls[y][x])
                fill_cell(game->renderer, x, y, 1, (SDL_Color){60, 80, 130, 255});
        }
    }
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    struct game *game = data;
    SDL_SetRenderDrawColor(game->renderer, game->round ? 14 : 70, 17, 23, 255);
    SDL_RenderClear(game->renderer);
    draw_board(game);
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
    if (x < 0 || x >= COLUMNS || y < 0 || y >= ROWS || game->walls[y][x])
        return;
    game->x = x;
    game->y = y;
    game->coins[y][x] = false;
}

static void move_player(floop *loop, const SDL_Event *event, void *data)
{
    struct game *game = data;
    const SDL_Keycode key = event->key.keysym.sym;
    step_to(game, game->x + (key == SDLK_RIGHT) - (key == SDLK_LEFT),
            game->y + (key == SDLK_DOWN) - (key == SDLK_UP));
}

static int choose_cell(int drop)
{
    SDL_Delay(80); /* This stands for slow work, such as a search for the best cell. */
    return drop * 59 % (ROWS * COLUMNS);
}

static floop_result choose_on_pool(floop_work *work, void *data)
{
    const int *drop = data;
    return floop_number(choose_cell(*drop));
}

static floop_result place_coin(floop *loop, void *data)
{
    struct game *game = data;
    int drop = ++game->drops;
    floop_signal *signal = floop_controller_signal(game->round);
    const floop_result chosen = floop_await(floop_run_work(loop, choose_on_pool, &drop, signal));
    if (chosen.error)
        return chosen;
    const int cell = (int)chosen.number;
    game->coins[cell / COLUMNS][cell % COLUMNS] = true;
    return floop_nothing();
}

static void drop_coin(floop *loop, void *data)
{
    floop_async(loop, place_coin, data);
}

static void build_walls(struct game *game, const char *text)
{
    for (int x = 0, y = 0; *text && y < ROWS; text++) {
        if (*text == '\n') {
            x = 0;
            y++;
        } else if (x < COLUMNS) {
            game->walls[y][x++] = *text == '#';
        }
    }
}

static floop_result load_level(floop *loop, void *data)
{
    struct game *game = data;
    floop_signal *signal = floop_controller_signal(game->round);
    const floop_result file = floop_await(floop_read_file(loop, game->level_path, signal));
    if (file.error)
        return file;
    build_walls(game, file.bytes);
    return floop_nothing();
}

static void end_round(floop *loop, void *data)
{
    struct game *game = data;
    floop_abort(game->round);
    floop_controller_release(game->round);
    game->round = NULL;
}

static void start_round(floop *loop, struct game *game)
{
    SDL_zeroa(game->coins);
    game->round = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(game->round);
    floop_bind(loop, floop_sdl_listen(game->sdl, SDL_KEYDOWN, move_player, game), signal);
    floop_bind(loop, floop_set_interval(loop, drop_coin, 400, game), signal);
    floop_bind(loop, floop_set_timeout(loop, end_round, 60000, game), signal);
    floop_async(loop, load_level, game);
}

static void switch_scene(floop *loop, const SDL_Event *event, void *data)
{
    struct game *game = data;
    if (event->key.keysym.sym == SDLK_ESCAPE && game->round)
        end_round(loop, game);
    if (event->key.keysym.sym == SDLK_SPACE && !game->round)
        start_round(loop, game);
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
    floop_sdl_listen(game.sdl, SDL_KEYDOWN, switch_scene, &game);
    game.level_path = argc > 1 ? argv[1] : "level.txt";
    start_round(loop, &game);
    const int error = floop_run(loop);
    if (error)
        SDL_Log("%s", floop_last_error_message());

    floop_controller_release(game.round);
    floop_destroy(loop);
    SDL_DestroyRenderer(game.renderer);
    SDL_Quit();
    return error != 0;
}
