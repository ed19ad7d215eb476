#include "webapi/sdl/compat/video.h"

#include <string.h>

#include <SDL_syswm.h>

#include "webapi/sdl/compat/runtime.h"

struct native_window video_native_window(SDL_Window *window)
{
    SDL_SysWMinfo wm = {.subsystem = SDL_SYSWM_UNKNOWN};
    SDL_VERSION(&wm.version);
    SDL_GetWindowWMInfo(window, &wm);
    switch (wm.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return (struct native_window){.system = WINDOW_SYSTEM_X11,
                                      .display = wm.info.x11.display,
                                      .number = wm.info.x11.window};
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return (struct native_window){.system = WINDOW_SYSTEM_WAYLAND,
                                      .display = wm.info.wl.display,
                                      .number = (uintptr_t)wm.info.wl.surface,
                                      .object = wm.info.wl.surface};
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
    case SDL_SYSWM_WINDOWS:
        return (struct native_window){.system = WINDOW_SYSTEM_WINDOWS,
                                      .number = (uintptr_t)wm.info.win.window,
                                      .object = wm.info.win.window};
#endif
    default:
        return (struct native_window){.system = WINDOW_SYSTEM_OTHER};
    }
}

bool video_is_out_of_sight(SDL_Window *window)
{
    return SDL_GetWindowFlags(window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED);
}

bool video_refresh_rate(SDL_Window *window, double *hz)
{
    SDL_DisplayMode mode;
    if (SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window), &mode) != 0)
        return false;
    *hz = mode.refresh_rate;
    return true;
}

int video_swap_interval(void)
{
    return SDL_GL_GetSwapInterval();
}

int video_display_count(void)
{
    return SDL_GetNumVideoDisplays();
}

const char *video_display_name(int index)
{
    const char *name = SDL_GetDisplayName(index);
    return name ? name : "";
}

static struct video_mode mode_of(const SDL_DisplayMode *mode)
{
    return (struct video_mode){mode->w, mode->h, mode->refresh_rate, mode->driverdata};
}

bool video_display_modes(int index, struct video_mode *current, struct video_mode *desktop)
{
    SDL_DisplayMode current_mode;
    SDL_DisplayMode desktop_mode;
    if (SDL_GetCurrentDisplayMode(index, &current_mode) != 0 ||
        SDL_GetDesktopDisplayMode(index, &desktop_mode) != 0)
        return false;
    *current = mode_of(&current_mode);
    *desktop = mode_of(&desktop_mode);
    return true;
}

static SDL_RendererInfo info_of(SDL_Renderer *renderer)
{
    SDL_RendererInfo info = {.name = ""};
    SDL_GetRendererInfo(renderer, &info);
    return info;
}

const char *video_renderer_name(SDL_Renderer *renderer)
{
    return info_of(renderer).name;
}

int video_renderer_vsync(SDL_Renderer *renderer)
{
    return (info_of(renderer).flags & SDL_RENDERER_PRESENTVSYNC) != 0;
}

/* The texture beneath it may wait all the same, for a real vsync or not, and we cannot change that.
 */
bool video_renderer_imitates_vsync(SDL_Renderer *renderer)
{
    return strcmp(info_of(renderer).name, "software") == 0 && !runtime_is_sdl3();
}
