/* What screen.c needs from its sibling files. Each call that fails sets SDL's error. */
#ifndef DEMO_PARTS_H
#define DEMO_PARTS_H

#include "screen.h"

SDL_Texture *demo_disc_create(SDL_Renderer *renderer);

struct demo_texts *demo_texts_create(void);
void demo_texts_destroy(struct demo_texts *texts);

#endif
