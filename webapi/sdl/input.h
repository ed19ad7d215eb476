/* Makes SDL's event queue a source of the loop's input. */
#ifndef WEBAPI_SDL_INPUT_H
#define WEBAPI_SDL_INPUT_H

#include <frameloop/base.h>

/* Starting twice, or stopping twice, is harmless. Starting returns 0 or an error code. */
int input_start(floop *loop);
void input_stop(floop *loop);

#endif
