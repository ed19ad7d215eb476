/* Weston says when each frame appeared, through wp_presentation, on CLOCK_MONOTONIC_RAW. */
#include <math.h>
#include <poll.h>
#include <string.h>
#include <time.h>

#include <SDL_syswm.h>

#include "harness.h"
#include "period.h"
#include "screen.h"
#include "webapi/sdl/linux/wayland.h"

static struct {
    struct wayland wl;
    SDL_SysWMinfo wm;
    struct wl_proxy *presentation;
    double shown[MOST_FRAMES];
    bool is_ready;
} weston;

static void bind_presentation(void *data, struct wl_proxy *registry, uint32_t name,
                              const char *interface, uint32_t version)
{
    if (strcmp(interface, wayland_presentation.name) == 0)
        weston.presentation = weston.wl.construct(registry, REGISTRY_BIND, &wayland_presentation, 1,
                                                  name, interface, 1, NULL);
}

static void ignore_removal(void *data, struct wl_proxy *registry, uint32_t name)
{
}

static void ignore_output(void *data, struct wl_proxy *feedback, struct wl_proxy *output)
{
}

static void end_feedback(void *data, struct wl_proxy *feedback)
{
    weston.wl.destroy(feedback);
}

static void frame_shown(void *data, struct wl_proxy *feedback, uint32_t seconds_high,
                        uint32_t seconds, uint32_t nanoseconds, uint32_t period,
                        uint32_t count_high, uint32_t count_low, uint32_t flags)
{
    struct timespec raw;
    clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
    const double ago =
        ((double)raw.tv_sec - seconds) * 1e3 + ((double)raw.tv_nsec - nanoseconds) / 1e6;
    bench_require(fabs(ago) < 5000, "the compositor has another clock");
    *(double *)data = screen_now() - ago;
    end_feedback(data, feedback);
}

static void ask_when_shown(size_t frame)
{
    static const struct feedback_listener listener = {ignore_output, frame_shown, end_feedback};
    weston.shown[frame] = NAN;
    weston.wl.add_listener(weston.wl.construct(weston.presentation, PRESENTATION_FEEDBACK,
                                               &wayland_feedback, 1, weston.wm.info.wl.surface,
                                               NULL),
                           &listener, &weston.shown[frame]);
}

static double shown_at(size_t frame, double presented)
{
    return weston.shown[frame];
}

static void frame_taken(void *data, struct wl_proxy *callback, uint32_t milliseconds)
{
    weston.is_ready = true;
    weston.wl.destroy(callback);
}

static void ask_for_event(void)
{
    static const struct callback_listener listener = {frame_taken};
    weston.wl.add_listener(weston.wl.construct((struct wl_proxy *)weston.wm.info.wl.surface,
                                               SURFACE_FRAME, weston.wl.callback, 1, NULL),
                           &listener, NULL);
}

static bool has_event(double *time)
{
    struct pollfd connection = {weston.wl.get_fd(weston.wm.info.wl.display), POLLIN, 0};
    if (poll(&connection, 1, 0) > 0)
        SDL_PumpEvents();
    if (!weston.is_ready)
        return false;
    weston.is_ready = false;
    *time = screen_now();
    return true;
}

struct screen screen_open_weston(void)
{
    static const struct registry_listener listener = {bind_presentation, ignore_removal};
    bench_require(SDL_Init(SDL_INIT_VIDEO) == 0, "%s", SDL_GetError());
    SDL_Renderer *renderer = screen_open_renderer();
    SDL_VERSION(&weston.wm.version);
    bench_require(SDL_GetWindowWMInfo(SDL_RenderGetWindow(renderer), &weston.wm) &&
                      weston.wm.subsystem == SDL_SYSWM_WAYLAND && wayland_load(&weston.wl),
                  "this is no Wayland display");
    weston.wl.add_listener(weston.wl.construct((struct wl_proxy *)weston.wm.info.wl.display,
                                               DISPLAY_GET_REGISTRY, weston.wl.registry, 1, NULL),
                           &listener, NULL);
    const double period = bench_period_ms(renderer);
    bench_require(weston.presentation, "the compositor lacks wp_presentation");
    return (struct screen){.renderer = renderer,
                           .period_ms = period,
                           .margin_ms = 2,
                           .before_present = ask_when_shown,
                           .shown_at = shown_at,
                           .ask_for_event = ask_for_event,
                           .has_event = has_event};
}
