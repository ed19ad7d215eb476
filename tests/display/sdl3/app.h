/* Runs a test's loop under SDL's own driver of the main callbacks. */
#ifndef TESTS_DISPLAY_SDL3_APP_H
#define TESTS_DISPLAY_SDL3_APP_H

#include "sdl_kit.h"

typedef SDL_AppResult app_event_fn(const SDL_Event *event);

/* Returns what SDL_AppQuit was given. `on_event` is the body of SDL_AppEvent. The fixture's loop is
 * destroyed at the end, and SDL quits. */
SDL_AppResult run_app(floop *loop, app_event_fn *on_event);

/* How often SDL has called SDL_AppIterate in the latest run_app. */
int app_iterations(void);

#endif
