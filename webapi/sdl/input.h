/* SDL's event queue as a source of the loop's input. */
#ifndef WEBAPI_SDL_INPUT_H
#define WEBAPI_SDL_INPUT_H

#include <frameloop/base.h>

/* Each does nothing if it has been done already. */
int input_start(floop *loop);
void input_stop(floop *loop);

#endif
