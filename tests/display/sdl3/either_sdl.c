#include "either_sdl.h"

bool init_subsystem(Uint32 flags)
{
    return SDL_InitSubSystem(flags);
}

SDL_Window *create_window(const char *title, Uint32 flags)
{
    const SDL_PropertiesID wanted = SDL_CreateProperties();
    SDL_SetStringProperty(wanted, SDL_PROP_WINDOW_CREATE_TITLE_STRING, title);
    SDL_SetNumberProperty(wanted, SDL_PROP_WINDOW_CREATE_X_NUMBER, 100);
    SDL_SetNumberProperty(wanted, SDL_PROP_WINDOW_CREATE_Y_NUMBER, 100);
    SDL_SetNumberProperty(wanted, SDL_PROP_WINDOW_CREATE_WIDTH_NUMBER, 320);
    SDL_SetNumberProperty(wanted, SDL_PROP_WINDOW_CREATE_HEIGHT_NUMBER, 200);
    SDL_SetNumberProperty(wanted, SDL_PROP_WINDOW_CREATE_FLAGS_NUMBER, flags);
    SDL_Window *window = SDL_CreateWindowWithProperties(wanted);
    SDL_DestroyProperties(wanted);
    return window;
}

SDL_Renderer *create_renderer(SDL_Window *window, bool vsync)
{
    SDL_Renderer *renderer = SDL_CreateRenderer(window, NULL);
    return renderer && SDL_SetRenderVSync(renderer, vsync) ? renderer : NULL;
}

bool has_vsync(SDL_Renderer *renderer)
{
    int vsync = 0;
    return SDL_GetRenderVSync(renderer, &vsync) && vsync;
}

int swap_interval(void)
{
    int interval = 0;
    return SDL_GL_GetSwapInterval(&interval) ? interval : 0;
}

bool set_fullscreen_mode(SDL_Window *window)
{
    SDL_DisplayMode **modes = SDL_GetFullscreenDisplayModes(SDL_GetDisplayForWindow(window), NULL);
    const bool is_set = modes && SDL_SetWindowFullscreenMode(window, modes[0]) &&
                        SDL_SetWindowFullscreen(window, true) && SDL_SyncWindow(window);
    SDL_free((void *)modes);
    return is_set;
}

void *x11_display_of(SDL_Window *window, unsigned long *id)
{
    const SDL_PropertiesID all = SDL_GetWindowProperties(window);
    *id = (unsigned long)SDL_GetNumberProperty(all, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    return SDL_GetPointerProperty(all, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL);
}

void *wayland_display_of(SDL_Window *window)
{
    return SDL_GetPointerProperty(SDL_GetWindowProperties(window),
                                  SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL);
}

int plug_in_gamepad(void)
{
    const SDL_VirtualJoystickDesc gamepad = {
        .version = sizeof gamepad, .type = SDL_JOYSTICK_TYPE_GAMEPAD, .naxes = 2, .nbuttons = 2};
    return (int)SDL_AttachVirtualJoystick(&gamepad);
}

/* Whoever takes an event from SDL3 does not own its text. */
bool queue_drop(const char *file)
{
    SDL_Event event = {.drop = {.type = SDL_EVENT_DROP_FILE, .data = file}};
    return SDL_PeepEvents(&event, 1, SDL_ADDEVENT, 0, 0) == 1;
}

bool on_sdl2_compat(void)
{
    return false;
}
