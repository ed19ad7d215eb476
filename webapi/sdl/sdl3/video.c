#include "webapi/sdl/compat/video.h"

#include <string.h>

static struct native_window by_object(enum window_system system, void *display, void *object)
{
    return (struct native_window){
        .system = system, .display = display, .number = (uintptr_t)object, .object = object};
}

struct native_window video_native_window(SDL_Window *window)
{
    const SDL_PropertiesID all = SDL_GetWindowProperties(window);
    void *x11 = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL);
    if (x11) {
        const Sint64 number = SDL_GetNumberProperty(all, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
        return (struct native_window){
            .system = WINDOW_SYSTEM_X11, .display = x11, .number = (uintptr_t)number};
    }
    void *wayland = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL);
    void *surface = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL);
    if (wayland && surface)
        return by_object(WINDOW_SYSTEM_WAYLAND, wayland, surface);
    void *handle = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WIN32_HWND_POINTER, NULL);
    return by_object(handle ? WINDOW_SYSTEM_WINDOWS : WINDOW_SYSTEM_OTHER, NULL, handle);
}

bool video_is_out_of_sight(SDL_Window *window)
{
    return SDL_GetWindowFlags(window) &
           (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED);
}

bool video_refresh_rate(SDL_Window *window, double *hz)
{
    const SDL_DisplayMode *mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window));
    if (mode)
        *hz = mode->refresh_rate;
    return mode != NULL;
}

int video_swap_interval(void)
{
    int interval = 0;
    return SDL_GL_GetSwapInterval(&interval) ? interval : 0;
}

int video_display_count(void)
{
    int count = 0;
    SDL_free(SDL_GetDisplays(&count));
    return count;
}

static SDL_DisplayID display_at(int index)
{
    int count = 0;
    SDL_DisplayID *ids = SDL_GetDisplays(&count);
    const SDL_DisplayID id = ids && index < count ? ids[index] : 0;
    SDL_free(ids);
    return id;
}

const char *video_display_name(int index)
{
    const char *name = SDL_GetDisplayName(display_at(index));
    return name ? name : "";
}

static struct video_mode mode_of(const SDL_DisplayMode *mode)
{
    return (struct video_mode){mode->w, mode->h, mode->refresh_rate, mode->internal};
}

bool video_display_modes(int index, struct video_mode *current, struct video_mode *desktop)
{
    const SDL_DisplayID id = display_at(index);
    const SDL_DisplayMode *current_mode = SDL_GetCurrentDisplayMode(id);
    const SDL_DisplayMode *desktop_mode = SDL_GetDesktopDisplayMode(id);
    if (!current_mode || !desktop_mode)
        return false;
    *current = mode_of(current_mode);
    *desktop = mode_of(desktop_mode);
    return true;
}

const char *video_renderer_name(SDL_Renderer *renderer)
{
    const char *name = SDL_GetRendererName(renderer);
    return name ? name : "";
}

static bool is_software(SDL_Renderer *renderer)
{
    return strcmp(video_renderer_name(renderer), SDL_SOFTWARE_RENDERER) == 0;
}

/* A software renderer passes its setting on to the window's surface, if that has a vsync. It then
 * does not remember the setting itself. */
static bool read_surface_vsync(SDL_Renderer *renderer, int *vsync)
{
    return is_software(renderer) && SDL_GetWindowSurfaceVSync(SDL_GetRenderWindow(renderer), vsync);
}

int video_renderer_vsync(SDL_Renderer *renderer)
{
    int vsync = 0;
    return read_surface_vsync(renderer, &vsync) || SDL_GetRenderVSync(renderer, &vsync) ? vsync : 0;
}

bool video_renderer_imitates_vsync(SDL_Renderer *renderer)
{
    return is_software(renderer) && !read_surface_vsync(renderer, &(int){0});
}
