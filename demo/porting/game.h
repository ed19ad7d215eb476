/* The rules and the drawing of the game in docs/porting.md. No stage of the port changes them. */
#ifndef PORTING_GAME_H
#define PORTING_GAME_H

#include <stdbool.h>

#include <SDL.h>

enum {
    GAME_WIDTH = 640,
    GAME_HEIGHT = 360,
};

struct game {
    SDL_Renderer *renderer;
    const char *level_path;
    char *level;
    Uint32 sky_pixels[GAME_HEIGHT][GAME_WIDTH];
    SDL_Texture *sky;
    double player_x;
    bool running, paused, lamp_is_on;
};

/* Opens the window, or logs why it cannot. */
bool game_open(struct game *game, const char *level_path);
void game_close(struct game *game);

/* Keeps a copy of the text, in which each '#' is a block. */
void game_set_level(struct game *game, const char *text);

/* Painting touches only `sky_pixels`, so any thread may do it. Showing needs the renderer's. */
void game_paint_sky(struct game *game);
void game_show_sky(struct game *game);

void game_blink(struct game *game);

/* Moves the player for as long as an arrow key is held. */
void game_update(struct game *game, double ms);

/* `brightness` is from 0 to 1. This does not present. */
void game_draw(const struct game *game, double brightness);

#endif
