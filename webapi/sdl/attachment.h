/* The list of attachments, oldest first. It is global, as SDL's event queue is, and belongs to the
 * thread of the one loop that they share. */
#ifndef WEBAPI_SDL_ATTACHMENT_H
#define WEBAPI_SDL_ATTACHMENT_H

#include <frameloop/sdl.h>

#include "webapi/sdl/renderer.h"

struct attachment {
    struct attachment *next;
    floop_sdl *handle; /* a serial number, not an address, so that a stale one finds nothing */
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

struct attachment *attachments_first(void);

/* Also gives it its handle. */
void attachments_add(struct attachment *sdl);
void attachments_remove(struct attachment *sdl);

/* The attachment, if it has not ended and this thread may use it. Else fails, naming `call`. */
struct attachment *attachment_require(const floop_sdl *handle, const char *call);

/* False once the program has destroyed the window or its renderer, or has quit SDL. */
bool attachment_is_intact(const struct attachment *sdl);

#endif
