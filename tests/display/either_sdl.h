/* Lets one test run on SDL2 and on SDL3. The tests use SDL2's names, which SDL3 accepts for
 * whatever it has only renamed. */
#ifndef TESTS_DISPLAY_EITHER_SDL_H
#define TESTS_DISPLAY_EITHER_SDL_H

#ifdef FOR_SDL3
#define SDL_ENABLE_OLD_NAMES
#include <frameloop/sdl3.h>

/* Fields of an SDL_Event's members, for reading and for initialisers. */
#define KEYCODE key
#define DROPPED data
#define FINGER_ID fingerID
#define TOUCH_ID touchID
#define WINDOW_CHANGE(change) .type = (change)

typedef bool filter_result;
typedef float coordinate;
#else
#include <frameloop/sdl.h>

#define KEYCODE keysym.sym
#define DROPPED file
#define FINGER_ID fingerId
#define TOUCH_ID touchId
#define WINDOW_CHANGE(change) .type = SDL_WINDOWEVENT, .event = (change)

typedef int filter_result;
typedef Sint32 coordinate;
#endif

/* sdl2/either_sdl.c and sdl3/either_sdl.c implement these. Each returns NULL or false on failure.
 */

bool init_subsystem(Uint32 flags);

/* The window is 320 by 200, at 100, 100. */
SDL_Window *create_window(const char *title, Uint32 flags);
SDL_Renderer *create_renderer(SDL_Window *window, bool vsync);
bool has_vsync(SDL_Renderer *renderer);
int swap_interval(void);

/* Goes fullscreen in a way that sets a display mode, even if that has the desktop's size. */
bool set_fullscreen_mode(SDL_Window *window);

/* Returns Xlib's Display, and gives the server's window. */
void *x11_display_of(SDL_Window *window, unsigned long *id);

void *wayland_display_of(SDL_Window *window);

/* Plugs in a gamepad with two buttons, and returns what SDL_JoystickOpen takes. */
int plug_in_gamepad(void);

/* Queues a drop whose name is owned as it would be if SDL had made the event. */
bool queue_drop(const char *file);

bool on_sdl2_compat(void);

#endif
