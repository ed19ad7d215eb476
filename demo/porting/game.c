#include "game.h"

enum {
    CELL = 40,
};

bool game_open(struct game *game, const char *level_path)
{
    SDL_Init(SDL_INIT_VIDEO | SDL_INIT_TIMER);
    SDL_Window *window = SDL_CreateWindow("Porting", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          GAME_WIDTH, GAME_HEIGHT, 0);
    game->renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!game->renderer) {
        SDL_Log("cannot open a window: %s", SDL_GetError());
        return false;
    }
    SDL_SetRenderDrawBlendMode(game->renderer, SDL_BLENDMODE_BLEND);
    game->level_path = level_path;
    game->player_x = 12 * CELL;
    game->running = true;
    return true;
}

void game_close(struct game *game)
{
    SDL_free(game->level);
    SDL_DestroyRenderer(game->renderer);
    SDL_Quit();
}

void game_set_level(struct game *game, const char *text)
{
    SDL_free(game->level);
    game->level = SDL_strdup(text);
}

void game_paint_sky(struct game *game)
{
    for (int y = 0; y < GAME_HEIGHT; y++) {
        for (int x = 0; x < GAME_WIDTH; x++)
            game->sky_pixels[y][x] = (Uint32)(70 + 30 * SDL_sin(y / 40.0 + SDL_sin(x / 90.0)));
    }
}

void game_show_sky(struct game *game)
{
    game->sky = SDL_CreateTexture(game->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STATIC,
                                  GAME_WIDTH, GAME_HEIGHT);
    SDL_UpdateTexture(game->sky, NULL, game->sky_pixels, sizeof game->sky_pixels[0]);
}

void game_blink(struct game *game)
{
    game->lamp_is_on = !game->lamp_is_on;
}

void game_update(struct game *game, double ms)
{
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const double x =
        game->player_x + 0.4 * ms * (held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
    game->player_x = SDL_clamp(x, 0, GAME_WIDTH - CELL);
}

static void fill(const struct game *game, SDL_Rect area, SDL_Color color)
{
    SDL_SetRenderDrawColor(game->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(game->renderer, &area);
}

static void draw_level(const struct game *game)
{
    SDL_Rect cell = {0, 0, CELL, CELL};
    for (const char *at = game->level; at && *at && cell.y < GAME_HEIGHT; at++) {
        if (*at == '#')
            fill(game, cell, (SDL_Color){60, 80, 130, 255});
        cell.x = *at == '\n' ? 0 : SDL_min(cell.x + CELL, GAME_WIDTH);
        cell.y += *at == '\n' ? CELL : 0;
    }
}

void game_draw(const struct game *game, double brightness)
{
    const SDL_Rect all = {0, 0, GAME_WIDTH, GAME_HEIGHT};
    fill(game, all, (SDL_Color){0, 0, 0, 255});
    if (game->sky)
        SDL_RenderCopy(game->renderer, game->sky, NULL, NULL);
    draw_level(game);
    if (game->lamp_is_on)
        fill(game, (SDL_Rect){10, 10, 20, 20}, (SDL_Color){250, 190, 60, 255});
    fill(game, (SDL_Rect){(int)game->player_x, GAME_HEIGHT - CELL, CELL, CELL},
         (SDL_Color){70, 215, 150, 255});
    fill(game, all, (SDL_Color){0, 0, 0, (Uint8)(255 * SDL_max(0, 1 - brightness))});
}
