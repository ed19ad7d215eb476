/* The list of attachments, oldest first. It is global, as SDL's event queue is, and belongs to the
 * thread of the one loop that they share. */
#ifndef WEBAPI_SDL_ATTACHMENT_H
#define WEBAPI_SDL_ATTACHMENT_H

#include <frameloop/sdl.h>

#include "renderer.h"

struct floop_sdl {
    floop_sdl *next;
    floop *loop;
    floop_id id;
    floop_sdl_options options; /* with `window` filled in */
    Uint32 window_id;          /* 0 with no window */
    double hz;                 /* what the window's display claims */
    uint64_t finished_frame;   /* the last frame in which it presented, or skipped */
    struct renderer_vsync vsync;
};

/* Reserves SDL's queue for `loop`, or fails if another has it. */
int attachments_claim(floop *loop);
void attachments_unclaim(void);

floop_sdl *attachments_first(void);
void attachments_add(floop_sdl *sdl);
void attachments_remove(floop_sdl *sdl);

/* Returns 0 if `sdl` is attached and this thread may use it. Otherwise fails, naming `call`. It
 * follows the pointer only if it is in the list. */
int attachment_check(const floop_sdl *sdl, const char *call);

/* False once the program has destroyed the window or its renderer, or has quit SDL. */
bool attachment_is_intact(const floop_sdl *sdl);

#endif
