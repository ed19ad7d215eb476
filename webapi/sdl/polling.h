/* Decides how often the loop must look for input that cannot wake it, such as a gamepad's. */
#ifndef WEBAPI_SDL_POLLING_H
#define WEBAPI_SDL_POLLING_H

#include "webapi/sdl/compat/sdl.h"

void polling_reset(void);

/* Call this for each event, since some of them start or end a need to poll. */
void polling_observe(const SDL_Event *event);

/* Returns the milliseconds after which to look for input again, or INFINITY. */
double polling_wait(void);

#endif
