/* Has SDL read its devices and its display's connection, and passes on what that says of vsync. */
#ifndef WEBAPI_SDL_PUMP_H
#define WEBAPI_SDL_PUMP_H

#include <frameloop/frameloop.h>

void pump_reset(void);

/* Returns the milliseconds after which to call it again, or INFINITY. */
double pump_if_needed(floop *loop);

/* True in a callback that SDL makes from the pump. */
bool pump_is_running(void);

#endif
