#include "webapi/sdl/present.h"

#include <frameloop/extend.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/connection.h"

/* What the loop was last told of its display. `self` is the attachment that paces it. */
static floop_display told;

static bool is_display(const struct attachment *sdl)
{
    const floop_sdl_options *options = &sdl->options;
    return (options->window || options->renderer || options->present) && attachment_is_intact(sdl);
}

static bool is_visible(const struct attachment *sdl)
{
    SDL_Window *window = sdl->options.window;
    return is_display(sdl) &&
           !(window && SDL_GetWindowFlags(window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED));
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
    if (shows && options->present)
        options->present(sdl->loop, options->window, paces, options->data);
    else if (shows)
        renderer_present(options->renderer, &sdl->vsync, paces);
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
     * it does. */
    if (sdl->options.present)
        return sdl->options.window && connection_has_display() ? FLOOP_VSYNC_ON
                                                               : FLOOP_VSYNC_UNKNOWN;
    return sdl->vsync.found;
}

void present_choose_display(floop *loop)
{
    struct attachment *visible = first_that(is_visible);
    struct attachment *sdl = visible ? visible : first_that(is_display);
    const floop_display display = {
        .present = present_pacing_window,
        .before_present = present_other_windows,
        .self = sdl,
        .hz = sdl ? sdl->hz : 0,
        .hidden = sdl && !visible,
        .vsync = expected_vsync(sdl),
    };
    if (display.self == told.self && display.hz == told.hz && display.hidden == told.hidden &&
        display.vsync == told.vsync)
        return;
    told = display;
    floop_set_display(loop, sdl ? &display : NULL);
}

static void read_rates(void)
{
    for (struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        SDL_DisplayMode mode;
        if (sdl->options.window && attachment_is_intact(sdl) &&
            SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(sdl->options.window), &mode) == 0)
            sdl->hz = mode.refresh_rate;
    }
}

void present_observe(floop *loop, const SDL_Event *event)
{
    if (event->type != SDL_WINDOWEVENT && event->type != SDL_DISPLAYEVENT)
        return;
    read_rates();
    present_choose_display(loop);
}

void present_add(struct attachment *sdl)
{
    if (sdl->options.renderer)
        sdl->vsync = renderer_read_vsync(sdl->options.renderer);
    read_rates();
    present_choose_display(sdl->loop);
}

void present_remove(struct attachment *sdl)
{
    if (sdl->options.window && attachment_is_intact(sdl))
        renderer_restore_vsync(sdl->options.renderer, &sdl->vsync);
    present_choose_display(sdl->loop);
}

int floop_sdl_skip_present(floop_sdl *sdl)
{
    struct attachment *attachment = attachment_require(sdl, __func__);
    if (!attachment)
        return floop_last_error();
    if (floop_current_phase(attachment->loop) != FLOOP_PHASE_FRAME)
        return floop_fail(FLOOP_EINVAL, "%s: no frame is in progress", __func__);
    mark_finished(attachment);
    return 0;
}
