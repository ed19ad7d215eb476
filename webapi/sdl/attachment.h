/* An attachment ties a window, or just SDL's events, to a loop. This is the list of them, oldest
 * first. The list is global, as SDL's event queue is, and belongs to the thread of the one loop
 * that all attachments share. */
#ifndef WEBAPI_SDL_ATTACHMENT_H
#define WEBAPI_SDL_ATTACHMENT_H

#include "webapi/sdl/compat/sdl.h"
#include "webapi/sdl/renderer.h"
#include "webapi/sdl/vsync_source.h"

struct attachment {
    struct attachment *next;
    /* The program's handle is a serial number, not an address, so a stale one finds nothing. */
    floop_sdl *handle;
    floop *loop;
    floop_id id;
    floop_sdl_options options; /* `window` is filled in from the renderer. */
    Uint32 window_id;          /* This is 0 if there is no window. */
    double hz;                 /* The refresh rate that the window's display claims. */
    uint64_t finished_frame;   /* The last frame in which the window presented or skipped. */
    struct renderer_vsync vsync;
    struct vsync_source *events; /* It is opened when the window first needs it, and may be NULL. */
    bool has_sought_events;
    bool swaps_at_once; /* Its present function left OpenGL's swap interval at 0. */
};

/* Reserves SDL's event queue for `loop`. Fails with FLOOP_EBUSY if another loop has it. */
int attachments_claim(floop *loop);
void attachments_unclaim(void);

struct attachment *attachments_first(void);

/* Appends the attachment to the list, and gives it its handle. */
void attachments_add(struct attachment *sdl);
void attachments_remove(struct attachment *sdl);

/* Returns the handle's attachment, if that has not ended and this thread may use it. Otherwise it
 * sets the last error, naming `call`, and returns NULL. */
struct attachment *attachment_require(const floop_sdl *handle, const char *call);

/* Returns false once the program has destroyed the window or its renderer, or has quit SDL. */
bool attachment_is_intact(const struct attachment *sdl);

/* Each of these asks more than the one before: that there is something to present, that SDL takes
 * it to be in sight, and that the display server does too. */
bool attachment_is_display(const struct attachment *sdl);
bool attachment_is_shown(const struct attachment *sdl);
bool attachment_is_visible(const struct attachment *sdl);

#endif
