#include "webapi/sdl/present.h"

#include <math.h>

#include <frameloop/extend.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/events.h"
#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/connection.h"

/* Drivers claim all sorts of rates for a display whose rate they do not know. */
#define LEAST_REAL_HZ 10.0
#define MOST_REAL_HZ 1000.0

/* What the loop was last told of its display. `self` is the attachment that paces it. */
static floop_display told;

static bool is_display(const struct attachment *sdl)
{
    const floop_sdl_options *options = &sdl->options;
    return (options->window || options->renderer || options->present) && attachment_is_intact(sdl);
}

static bool is_shown(const struct attachment *sdl)
{
    SDL_Window *window = sdl->options.window;
    return is_display(sdl) && !(window && video_is_out_of_sight(window));
}

static bool is_visible(const struct attachment *sdl)
{
    return is_shown(sdl) && !(sdl->events && sdl->events->covered);
}

static bool wants_vsync(const struct attachment *sdl)
{
    return sdl->options.window && (sdl->options.present || sdl->vsync.original);
}

static bool is_paced_by_events(const struct attachment *sdl)
{
    return sdl && sdl->events && !sdl->events->is_absent && wants_vsync(sdl);
}

/* A host's frame clock tells it too, as a browser does. */
static bool is_told_of_vsync(const struct attachment *sdl)
{
    return is_paced_by_events(sdl) ||
           floop_current_frame(sdl->loop)->paced_by == FLOOP_PACED_BY_HOST;
}

static void close_events(struct attachment *sdl)
{
    if (sdl->events)
        sdl->events->calls->close(sdl->events);
    sdl->events = NULL;
    sdl->has_sought_events = false;
}

/* The window must be intact. */
static void close_stale_events(struct attachment *sdl)
{
    if (sdl->events && sdl->events->window != connection_native_window(sdl->options.window))
        close_events(sdl);
}

static void call_present_function(struct attachment *sdl, bool paces)
{
    SDL_Window *window = sdl->options.window;
    sdl->options.present(sdl->loop, window, paces, sdl->options.data);
    /* That function may have ended the attachment, and then it no longer paces. */
    if (paces && sdl == told.self && window && SDL_GL_GetCurrentWindow() == window)
        sdl->swaps_at_once = video_swap_interval() == 0;
}

static bool is_unfinished(const struct attachment *sdl)
{
    return sdl->finished_frame != floop_current_frame(sdl->loop)->number;
}

static void mark_finished(struct attachment *sdl)
{
    sdl->finished_frame = floop_current_frame(sdl->loop)->number;
}

static bool present_window(struct attachment *sdl, bool paces)
{
    const floop_sdl_options *options = &sdl->options;
    const bool shows =
        is_unfinished(sdl) && is_visible(sdl) && (options->present || options->renderer);
    mark_finished(sdl);
    if (shows)
        close_stale_events(sdl);
    if (shows && paces && is_paced_by_events(sdl))
        sdl->events->calls->ask(sdl->events, sdl->finished_frame);
    if (shows && options->present)
        call_present_function(sdl, paces);
    else if (shows)
        renderer_present(options->renderer, &sdl->vsync, paces, is_told_of_vsync(sdl));
    return shows;
}

static struct attachment *next_other_window(void)
{
    struct attachment *sdl = attachments_first();
    while (sdl && (sdl == told.self || !is_unfinished(sdl)))
        sdl = sdl->next;
    return sdl;
}

/* A present function may detach any window, so each search starts afresh. */
static void present_other_windows(floop *loop, void *self)
{
    (void)loop;
    (void)self;
    for (struct attachment *sdl = next_other_window(); sdl; sdl = next_other_window())
        present_window(sdl, false);
}

static bool present_pacing_window(floop *loop, void *self)
{
    (void)loop;
    (void)self;
    return told.self && present_window(told.self, true);
}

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

/* Real vsyncs have no place on a virtual clock, whose origin is 0. */
static void seek_events(struct attachment *sdl)
{
    if (!SDL_GetHintBoolean(FLOOP_SDL_HINT_VSYNC_EVENTS, SDL_TRUE)) {
        close_events(sdl);
        return;
    }
    if (sdl->has_sought_events || !wants_vsync(sdl))
        return;
    sdl->has_sought_events = true;
    if (floop_time_origin(sdl->loop) != 0)
        sdl->events = connection_open_vsync(sdl->loop, sdl->options.window);
}

void present_choose_display(floop *loop)
{
    struct attachment *visible = first_that(is_visible);
    struct attachment *sdl = visible ? visible : first_that(is_display);
    if (sdl && sdl->options.renderer && !sdl->options.present)
        renderer_notice_change(sdl->options.renderer, &sdl->vsync);
    if (visible)
        seek_events(visible);
    const floop_display display = {
        .present = present_pacing_window,
        .before_present = present_other_windows,
        .self = sdl,
        .hz = sdl ? claimed_rate(sdl) : 0,
        .hidden = sdl && !visible,
        .vsync = expected_vsync(sdl),
        .events = is_paced_by_events(sdl) ? sdl->events->calls->kind : FLOOP_EVENTS_NONE,
    };
    for (struct attachment *each = attachments_first(); each; each = each->next) {
        if (each->events)
            each->events->paces = each == sdl && is_paced_by_events(sdl);
    }
    if (display.self == told.self && display.hz == told.hz && display.hidden == told.hidden &&
        display.vsync == told.vsync && display.events == told.events)
        return;
    told = display;
    floop_set_display(loop, sdl ? &display : NULL);
}

double present_read_vsyncs(void)
{
    double soonest = INFINITY;
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        if (!attachment_is_intact(sdl))
            continue;
        close_stale_events(sdl);
        if (!sdl->events)
            continue;
        const double wait = sdl->events->calls->read(sdl->events, is_shown(sdl));
        soonest = SDL_min(soonest, wait);
    }
    return soonest;
}

/* After these, a compositor may wait for a new frame before it answers the last one. */
static void uncover(const SDL_WindowEvent *event, Uint32 change)
{
    if (change != SDL_WINDOWEVENT_SHOWN && change != SDL_WINDOWEVENT_EXPOSED &&
        change != SDL_WINDOWEVENT_SIZE_CHANGED && change != SDL_WINDOWEVENT_RESTORED)
        return;
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        if (sdl->events && sdl->window_id == event->windowID)
            sdl->events->covered = false;
    }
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

void present_observe(floop *loop, const SDL_Event *event)
{
    const Uint32 change = event_window_change(event);
    if (!change && !event_is_display_change(event))
        return;
    uncover(&event->window, change);
    read_rates();
    present_choose_display(loop);
}

void present_add(struct attachment *sdl)
{
    if (sdl->options.renderer)
        renderer_read_vsync(sdl->options.renderer, &sdl->vsync);
    read_rates();
    present_choose_display(sdl->loop);
}

void present_remove(struct attachment *sdl)
{
    if (sdl->options.window && attachment_is_intact(sdl))
        renderer_restore_vsync(sdl->options.renderer, &sdl->vsync);
    close_events(sdl);
    present_choose_display(sdl->loop);
}

int floop_sdl_skip_present(floop_sdl *sdl)
{
    static const char call[] = "floop_sdl_skip_present";
    struct attachment *attachment = attachment_require(sdl, call);
    if (!attachment)
        return floop_last_error();
    if (floop_current_phase(attachment->loop) != FLOOP_PHASE_FRAME)
        return floop_fail(FLOOP_EINVAL, "%s: no frame is in progress", call);
    mark_finished(attachment);
    return 0;
}
