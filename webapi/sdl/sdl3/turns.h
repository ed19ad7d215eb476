/* Under the main callbacks, SDL and the loop take turns. The loop has its turn in SDL_AppIterate,
 * where it leaves SDL's queue alone. In SDL's turn those events go to SDL_AppEvent. */
#ifndef WEBAPI_SDL_SDL3_TURNS_H
#define WEBAPI_SDL_SDL3_TURNS_H

#include "webapi/sdl/compat/sdl.h"

void turns_begin_ours(void);

/* Returns true if the turn ended through turns_yield. */
bool turns_end_ours(void);

bool turns_is_ours(void);

/* Stops the run, so that SDL gets its turn. */
void turns_yield(floop *loop);

/* Any thread may call this, to say that SDL is calling the program outside SDL's own turn. The
 * program may answer that it has finished, and SDL acts on that only once it has a turn. */
void turns_owe_sdl(void);
bool turns_is_sdl_owed(void);

/* Call this when the last attachment ends, after which the loop does not pump for SDL. */
void turns_stop(void);

#endif
