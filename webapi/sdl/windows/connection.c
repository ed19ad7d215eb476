/* A window's input comes as messages for its thread, and each new one wakes the loop. */
#include "webapi/sdl/connection.h"

#include <math.h>
#include <windows.h>

#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/windows/compositor_vsync.h"
#include "webapi/sdl/windows/ctrl_c.h"
#include "webapi/sdl/windows/message_loop.h"
#include "webapi/sdl/windows/modal_pump.h"

int connection_watch(floop *loop, SDL_Window *window)
{
    (void)window;
    return connection_has_display() ? modal_pump_open(loop) : 0;
}

void connection_unwatch(floop *loop)
{
    (void)loop;
    modal_pump_close();
}

bool connection_is_quiet(void)
{
    return modal_pump_is_open() && !modal_pump_has_work();
}

/* A pump also reads gamepads and signals. A paused one does not, and the messages are its own. */
static void pump_all_but_messages(void)
{
    struct message_hold hold = message_loop_hold();
    if (hold.holds)
        SDL_PumpEvents();
    message_loop_release(&hold);
}

/* A message that nothing takes would stay new, and end each sleep at once. This marks it as seen.
 * Returns true if there was one, which may also have come just after the pump. */
static bool acknowledge_new_messages(void)
{
    return LOWORD(GetQueueStatus(QS_ALLINPUT)) != 0;
}

double connection_pump(floop *loop)
{
    (void)loop;
    bool has_more = false;
    if (modal_pump_is_open())
        has_more = modal_pump_run();
    else
        SDL_PumpEvents();
    if (modal_pump_is_paused())
        pump_all_but_messages();
    else if (acknowledge_new_messages())
        has_more = true;
    if (has_more)
        return 0;
    /* The program has started SDL's video since it last attached. */
    if (!modal_pump_is_open() && connection_has_display())
        return SDL_min(INPUT_POLL_MS, ctrl_c_wait());
    return ctrl_c_wait();
}

uintptr_t connection_native_window(SDL_Window *window)
{
    return video_native_window(window).number;
}

struct vsync_source *connection_open_vsync(floop *loop, SDL_Window *window)
{
    HWND handle = video_native_window(window).object;
    return handle ? compositor_vsync_open(loop, handle) : NULL;
}
