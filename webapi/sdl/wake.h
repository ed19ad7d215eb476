/* Wakes the loop from another thread, or for a signal that SDL turns into SDL_QUIT. */
#ifndef WEBAPI_SDL_WAKE_H
#define WEBAPI_SDL_WAKE_H

#include <frameloop/base.h>

int wake_start(floop *loop);
void wake_stop(floop *loop);

/* Safe on any thread, and in a signal handler. */
void wake_loop(void);

#endif
