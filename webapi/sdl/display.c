#include "webapi/sdl/display.h"

#include <frameloop/extend.h>

#include "webapi/sdl/compat/events.h"
#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/connection.h"
#include "webapi/sdl/present.h"
#include "webapi/sdl/vsyncs.h"

/* Drivers claim all sorts of rates for a display whose rate they do not know. */
#define LEAST_REAL_HZ 10.0
#define MOST_REAL_HZ 1000.0

/* What the loop was last told of its display. `self` is the attachment that paces it. */
static floop_display told;

static struct attachment *first_that(bool (*matches)(const struct attachment *sdl))
{
    struct attachment *sdl = attachments_first();
    while (sdl && !matches(sdl))
        sdl = sdl->next;
    return sdl;
}

static floop_vsync expected_vsync(const struct attachment *sdl)
{
    if (!sdl)
        return FLOOP_VSYNC_UNKNOWN;
    /* The program's present function is told to wait for vsync, and on a real window we trust that
     * it does, unless OpenGL says otherwise. */
    if (sdl->swaps_at_once)
        return FLOOP_VSYNC_OFF;
    if (sdl->options.present)
        return sdl->options.window && connection_has_display() ? FLOOP_VSYNC_ON
                                                               : FLOOP_VSYNC_UNKNOWN;
    return sdl->vsync.found;
}

static bool is_real_rate(double hz)
{
    return hz >= LEAST_REAL_HZ && hz <= MOST_REAL_HZ;
}

/* The compositor knows better than SDL which screen shows the window. Each change makes the pacer
 * learn anew, so a small one is left for it to measure. */
static double claimed_rate(const struct attachment *sdl)
{
    const double exact = sdl->events ? sdl->events->hz : 0;
    const double known = sdl == told.self ? told.hz : sdl->hz;
    if (!is_real_rate(exact))
        return sdl->hz;
    return exact > known * 1.02 || exact < known / 1.02 ? exact : known;
}

void display_choose(floop *loop)
{
    struct attachment *visible = first_that(attachment_is_visible);
    struct attachment *sdl = visible ? visible : first_that(attachment_is_display);
    if (sdl && sdl->options.renderer && !sdl->options.present)
        renderer_notice_change(sdl->options.renderer, &sdl->vsync);
    if (visible)
        vsyncs_seek(visible);
    const bool by_events = sdl && vsyncs_pace(sdl);
    const floop_display display = {
        .present = present_pacing_window,
        .before_present = present_other_windows,
        .self = sdl,
        .hz = sdl ? claimed_rate(sdl) : 0,
        .hidden = sdl && !visible,
        .vsync = expected_vsync(sdl),
        .events = by_events ? sdl->events->calls->kind : FLOOP_VSYNC_EVENTS_NONE,
    };
    for (struct attachment *each = attachments_first(); each; each = each->next) {
        if (each->events)
            each->events->paces = each == sdl && by_events;
    }
    if (display.self == told.self && display.hz == told.hz && display.hidden == told.hidden &&
        display.vsync == told.vsync && display.events == told.events)
        return;
    told = display;
    present_set_pacing(sdl);
    floop_set_display(loop, sdl ? &display : NULL);
}

static void read_rates(void)
{
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        double hz;
        if (sdl->options.window && attachment_is_intact(sdl) &&
            video_refresh_rate(sdl->options.window, &hz))
            sdl->hz = is_real_rate(hz) ? hz : 0;
    }
}

void display_observe(floop *loop, const SDL_Event *event)
{
    const Uint32 change = event_window_change(event);
    if (!change && !event_is_display_change(event))
        return;
    vsyncs_observe(&event->window, change);
    read_rates();
    display_choose(loop);
}

void display_add(struct attachment *sdl)
{
    if (sdl->options.renderer)
        renderer_read_vsync(sdl->options.renderer, &sdl->vsync);
    read_rates();
    display_choose(sdl->loop);
}

void display_remove(struct attachment *sdl)
{
    if (sdl->options.window && attachment_is_intact(sdl))
        renderer_restore_vsync(sdl->options.renderer, &sdl->vsync);
    vsyncs_close(sdl);
    display_choose(sdl->loop);
}
