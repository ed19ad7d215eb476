/* Input that no descriptor announces, so that the loop has to wake and look for it. */
#ifndef WEBAPI_SDL_POLLING_H
#define WEBAPI_SDL_POLLING_H

#include <SDL.h>

void polling_reset(void);

/* Takes note of each event, as some start or end a need to poll. */
void polling_observe(const SDL_Event *event);

/* The ms after which to look again, or INFINITY. */
double polling_wait(void);

#endif
