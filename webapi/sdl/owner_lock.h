/* The lock that guards which loop owns SDL's event queue, and the events that are handed to that
 * loop. Each system's folder implements it.
 *
 * SDL's own locks do not fit. Its mutex has to be created first, which threads would race to do,
 * and its spin lock is invisible to ThreadSanitizer. */
#ifndef WEBAPI_SDL_OWNER_LOCK_H
#define WEBAPI_SDL_OWNER_LOCK_H

/* Any thread may call these at any time, even before SDL_Init. The lock is not recursive. */
void owner_lock_acquire(void);
void owner_lock_release(void);

#endif
