/* For a window system that we cannot ask for vsync events. The web uses this too, since there the
 * loop has the browser's frames already. */
#include "webapi/sdl/connection.h"

uintptr_t connection_native_window(SDL_Window *window)
{
    (void)window;
    return 0;
}

struct vsync_source *connection_open_vsync(floop *loop, SDL_Window *window)
{
    (void)loop;
    (void)window;
    return NULL;
}
