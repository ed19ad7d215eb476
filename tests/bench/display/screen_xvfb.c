/* Xvfb's vsyncs are the multiples of its period, in whole microseconds. Its events say when its
 * timer for one fired, which is up to a millisecond to either side. */
#include <math.h>
#include <stdlib.h>

#include <SDL_syswm.h>
#include <xcb/present.h>

#include "harness.h"
#include "screen.h"

static struct {
    xcb_connection_t *connection;
    xcb_window_t window;
    double period;
    bool is_listening;
} xvfb;

static double next_vsync(size_t frame, double presented)
{
    return ceil(presented / xvfb.period) * xvfb.period;
}

static void ask_for_vsync(uint64_t count)
{
    xcb_present_notify_msc(xvfb.connection, xvfb.window, 0, count, 0, 0);
    xcb_flush(xvfb.connection);
}

static void ask_for_event(void)
{
    if (xvfb.is_listening)
        return;
    xvfb.is_listening = true;
    xcb_present_select_input(xvfb.connection, xcb_generate_id(xvfb.connection), xvfb.window,
                             XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY);
    ask_for_vsync(0);
}

static bool has_event(double *time)
{
    bool heard = false;
    for (xcb_present_complete_notify_event_t *event;
         (event = (void *)xcb_poll_for_event(xvfb.connection)); free(event)) {
        if (event->response_type != XCB_GE_GENERIC ||
            event->kind != XCB_PRESENT_COMPLETE_KIND_NOTIFY_MSC)
            continue;
        *time = (double)event->ust / 1000;
        bench_require(fabs(*time - (double)event->msc * xvfb.period) <= xvfb.period,
                      "the display does not have the rate that was given");
        heard = true;
        ask_for_vsync(event->msc + 1);
    }
    return heard;
}

struct screen screen_open_xvfb(double hz)
{
    bench_require(SDL_Init(SDL_INIT_VIDEO) == 0, "%s", SDL_GetError());
    SDL_Renderer *renderer = screen_open_renderer();
    SDL_SysWMinfo wm;
    SDL_VERSION(&wm.version);
    bench_require(SDL_GetWindowWMInfo(SDL_RenderGetWindow(renderer), &wm) &&
                      wm.subsystem == SDL_SYSWM_X11,
                  "this is no X11 display");
    xvfb.connection = xcb_connect(NULL, NULL);
    xvfb.window = (xcb_window_t)wm.info.x11.window;
    xvfb.period = floor(1e6 / hz) / 1000;
    return (struct screen){.renderer = renderer,
                           .period_ms = xvfb.period,
                           .margin_ms = 1,
                           .shown_at = next_vsync,
                           .ask_for_event = ask_for_event,
                           .has_event = has_event};
}
