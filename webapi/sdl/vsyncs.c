#include "webapi/sdl/vsyncs.h"

#include <math.h>

#include "webapi/sdl/connection.h"

static bool wants_vsync(const struct attachment *sdl)
{
    return sdl->options.window && (sdl->options.present || sdl->vsync.original);
}

/* Real vsyncs have no place on a virtual clock, whose origin is 0. */
void vsyncs_seek(struct attachment *sdl)
{
    if (!SDL_GetHintBoolean(FLOOP_SDL_HINT_VSYNC_EVENTS, SDL_TRUE)) {
        vsyncs_close(sdl);
        return;
    }
    if (sdl->has_sought_events || !wants_vsync(sdl))
        return;
    sdl->has_sought_events = true;
    if (floop_time_origin(sdl->loop) != 0)
        sdl->events = connection_open_vsync(sdl->loop, sdl->options.window);
}

void vsyncs_close(struct attachment *sdl)
{
    if (sdl->events)
        sdl->events->calls->close(sdl->events);
    sdl->events = NULL;
    sdl->has_sought_events = false;
}

void vsyncs_close_if_stale(struct attachment *sdl)
{
    if (sdl->events && sdl->events->window != connection_native_window(sdl->options.window))
        vsyncs_close(sdl);
}

bool vsyncs_pace(const struct attachment *sdl)
{
    return sdl->events && !sdl->events->is_absent && wants_vsync(sdl);
}

double vsyncs_read(void)
{
    double soonest = INFINITY;
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        if (!attachment_is_intact(sdl))
            continue;
        vsyncs_close_if_stale(sdl);
        if (!sdl->events)
            continue;
        const double wait = sdl->events->calls->read(sdl->events, attachment_is_shown(sdl));
        soonest = SDL_min(soonest, wait);
    }
    return soonest;
}

/* After these, a compositor may wait for a new frame before it answers the last one. */
void vsyncs_observe(const SDL_WindowEvent *event, Uint32 change)
{
    if (change != SDL_WINDOWEVENT_SHOWN && change != SDL_WINDOWEVENT_EXPOSED &&
        change != SDL_WINDOWEVENT_SIZE_CHANGED && change != SDL_WINDOWEVENT_RESTORED)
        return;
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        if (sdl->events && sdl->window_id == event->windowID)
            sdl->events->covered = false;
    }
}
