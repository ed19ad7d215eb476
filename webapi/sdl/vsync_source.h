/* Hears of a window's vsyncs from the display server, and passes them on to the loop.
 * connection_open_vsync makes one. */
#ifndef WEBAPI_SDL_VSYNC_SOURCE_H
#define WEBAPI_SDL_VSYNC_SOURCE_H

#include <frameloop/extend.h>

#include "webapi/sdl/compat/sdl.h"

struct vsync_source;

struct vsync_calls {
    floop_vsync_events kind;
    /* Asks for the events that follow the present which is about to be made. */
    void (*ask)(struct vsync_source *source, uint64_t frame_number);
    /* Takes in what SDL's pump or the server has left. The window must be intact, and `is_shown`
     * is SDL's view of it. Returns the milliseconds after which to read again, or INFINITY. */
    double (*read)(struct vsync_source *source, bool is_shown);
    /* This is safe after the window's end, and after SDL's. */
    void (*close)(struct vsync_source *source);
};

/* The first member of each display server's own struct. */
struct vsync_source {
    const struct vsync_calls *calls;
    floop *loop;
    uintptr_t window; /* as connection_native_window gives it */
    bool paces;       /* Only the window that paces the loop reports to it. */
    bool covered;     /* The server has stopped taking frames. Clear this to try another. */
    bool is_absent;   /* For now the server has no clock that fits the window. */
    double hz;        /* The rate that the server gives, or 0. */
};

static inline void vsync_source_report(const struct vsync_source *source, double time_ms,
                                       uint64_t count)
{
    if (source->paces)
        floop_report_vsync(source->loop, time_ms, count);
}

#endif
