/* Glowing lines and flat triangles, gathered so that a whole scene takes one draw call. */
#ifndef GAME_NEON_H
#define GAME_NEON_H

#include <SDL.h>

#include "vec.h"

enum {
    NEON_BATCH = 3 * 1024,
};

struct neon {
    SDL_Renderer *renderer;
    int count;
    SDL_Vertex vertices[NEON_BATCH];
};

void neon_triangle(struct neon *neon, struct vec a, struct vec b, struct vec c, SDL_Color color);

/* A line that fades to nothing `width` pixels to either side. */
void neon_streak(struct neon *neon, struct vec from, struct vec to, float width, SDL_Color color);

/* A closed figure: a bright line inside a faint halo. */
void neon_outline(struct neon *neon, const struct vec *corners, int count, SDL_Color color);

/* Draws what has been gathered. */
void neon_flush(struct neon *neon);

/* The colour with its opacity scaled by `opacity`, from 0 to 1. */
SDL_Color faded(SDL_Color color, float opacity);

#endif
