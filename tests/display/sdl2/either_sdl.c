#include "either_sdl.h"

#include <SDL_syswm.h>

bool init_subsystem(Uint32 flags)
{
    return SDL_InitSubSystem(flags) == 0;
}

SDL_Window *create_window(const char *title, Uint32 flags)
{
    return SDL_CreateWindow(title, 100, 100, 320, 200, flags);
}

SDL_Renderer *create_renderer(SDL_Window *window, bool vsync)
{
    return SDL_CreateRenderer(window, -1, vsync ? SDL_RENDERER_PRESENTVSYNC : 0);
}

bool has_vsync(SDL_Renderer *renderer)
{
    SDL_RendererInfo info;
    return SDL_GetRendererInfo(renderer, &info) == 0 && info.flags & SDL_RENDERER_PRESENTVSYNC;
}

int swap_interval(void)
{
    return SDL_GL_GetSwapInterval();
}

bool set_fullscreen_mode(SDL_Window *window)
{
    return SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN) == 0;
}

#ifdef SDL_VIDEO_DRIVER_X11
void *x11_display_of(SDL_Window *window, unsigned long *id)
{
    SDL_SysWMinfo wm = {.subsystem = SDL_SYSWM_UNKNOWN};
    SDL_VERSION(&wm.version);
    if (!SDL_GetWindowWMInfo(window, &wm) || wm.subsystem != SDL_SYSWM_X11)
        return NULL;
    *id = wm.info.x11.window;
    return wm.info.x11.display;
}
#endif

#ifdef SDL_VIDEO_DRIVER_WAYLAND
void *wayland_display_of(SDL_Window *window)
{
    SDL_SysWMinfo wm = {.subsystem = SDL_SYSWM_UNKNOWN};
    SDL_VERSION(&wm.version);
    SDL_GetWindowWMInfo(window, &wm);
    return wm.subsystem == SDL_SYSWM_WAYLAND ? wm.info.wl.display : NULL;
}
#endif

int plug_in_gamepad(void)
{
    return SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 2, 2, 0);
}

bool queue_drop(const char *file)
{
    SDL_Event event = {.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(file)}};
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the queue owns the name now
    return SDL_PeepEvents(&event, 1, SDL_ADDEVENT, 0, 0) == 1;
}

bool on_sdl2_compat(void)
{
    SDL_version version;
    SDL_GetVersion(&version);
    return version.patch >= 50;
}
