/* The backdrop: a nebula and stars, computed pixel by pixel. It is far too slow for a frame, so it
 * is painted on the pool. */
#ifndef GAME_SKY_H
#define GAME_SKY_H

#include <stdint.h>

enum {
    SKY_COUNT = 4, /* the waves go through them in turn */
};

/* Pixels are 0xAARRGGBB. */
struct sky {
    int number; /* below SKY_COUNT */
    int width, height;
    uint32_t pixels[];
};

/* An unpainted sky, which you free; NULL with no memory. */
struct sky *sky_create(int number, int width, int height);

void sky_paint_row(struct sky *sky, int y);

#endif
