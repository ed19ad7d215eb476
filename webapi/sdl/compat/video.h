/* Asks about windows, displays and renderers, where SDL2 and SDL3 have different calls. */
#ifndef WEBAPI_SDL_COMPAT_VIDEO_H
#define WEBAPI_SDL_COMPAT_VIDEO_H

#include "webapi/sdl/compat/sdl.h"

enum window_system {
    WINDOW_SYSTEM_OTHER,
    WINDOW_SYSTEM_X11,
    WINDOW_SYSTEM_WAYLAND,
    WINDOW_SYSTEM_WINDOWS,
};

struct native_window {
    enum window_system system;
    void *display;    /* X11's Display or Wayland's wl_display */
    uintptr_t number; /* X11's Window, or else `object` as a number */
    void *object;     /* Wayland's wl_surface, or the HWND */
};

struct native_window video_native_window(SDL_Window *window);

/* True if SDL knows that the window is hidden, minimised or wholly covered. */
bool video_is_out_of_sight(SDL_Window *window);

/* Gives the rate that the window's display claims. Returns false if SDL cannot say. */
bool video_refresh_rate(SDL_Window *window, double *hz);

/* The current OpenGL context's, or 0 if SDL cannot say. */
int video_swap_interval(void);

/* What tells one display mode from another. */
struct video_mode {
    int width, height;
    double hz;
    const void *driver_data;
};

int video_display_count(void);

/* Never NULL. */
const char *video_display_name(int index);

/* Returns false if there is no display with this index. */
bool video_display_modes(int index, struct video_mode *current, struct video_mode *desktop);

/* Never NULL. */
const char *video_renderer_name(SDL_Renderer *renderer);

/* The renderer's setting, as SDL_RenderSetVSync takes it. */
int video_renderer_vsync(SDL_Renderer *renderer);

/* True if all that the setting does is to make SDL sleep. */
bool video_renderer_imitates_vsync(SDL_Renderer *renderer);

#endif
