/* The loop watches the descriptor of the socket to the X11 or Wayland server. */
#include "webapi/sdl/connection.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <frameloop/extend.h>

#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/library.h"
#include "webapi/sdl/linux/arrivals.h"
#include "webapi/sdl/linux/held_focus.h"
#include "webapi/sdl/linux/vsync_servers.h"

static const double UNFOCUSED_WAIT_MS = 250;

struct connection {
    enum window_system system; /* It is OTHER while nothing is watched. */
    int fd; /* We watch a duplicate, so that SDL may close its own at any time. */
    floop_id watch;
};

static struct connection watched;

/* SDL has loaded the window system's library already, so we need not link it. */
static int ask_for_fd(const char *library, const char *function, void *display)
{
    int (*get_fd)(void *display) = NULL;
    void *object = library_load(library, (struct symbol[]){{function, (void *)&get_fd}, {0}});
    const int fd = object ? get_fd(display) : -1;
    SDL_UnloadObject(object);
    return fd;
}

uintptr_t connection_native_window(SDL_Window *window)
{
    return video_native_window(window).number;
}

struct vsync_source *connection_open_vsync(floop *loop, SDL_Window *window)
{
    const struct native_window native = video_native_window(window);
    if (native.system == WINDOW_SYSTEM_X11)
        return x11_vsync_open(loop, native.display, (uint32_t)native.number);
    if (native.system == WINDOW_SYSTEM_WAYLAND)
        return wayland_vsync_open(loop, native.display, native.object);
    return NULL;
}

static struct connection connection_of(SDL_Window *window)
{
    const struct native_window native = video_native_window(window);
    struct connection connection = {.system = native.system, .fd = -1};
    if (native.system == WINDOW_SYSTEM_X11)
        connection.fd = ask_for_fd("libX11.so.6", "XConnectionNumber", native.display);
    else if (native.system == WINDOW_SYSTEM_WAYLAND)
        connection.fd = ask_for_fd("libwayland-client.so.0", "wl_display_get_fd", native.display);
    return connection;
}

/* This callback need not read, because SDL does that once the loop is awake. But a connection that
 * the server has closed stays readable for ever, so its watch must end or the loop would spin. */
static void display_readable(floop *loop, int fd, unsigned events, void *data)
{
    (void)events;
    (void)data;
    struct pollfd state = {.fd = fd};
    if (poll(&state, 1, 0) > 0)
        connection_unwatch(loop);
}

int connection_watch(floop *loop, SDL_Window *window)
{
    if (!window || watched.system != WINDOW_SYSTEM_OTHER)
        return 0;
    struct connection connection = connection_of(window);
    if (connection.fd < 0)
        return 0;
    connection.fd = fcntl(connection.fd, F_DUPFD_CLOEXEC, 0);
    if (connection.fd < 0)
        return floop_fail(-errno, "floop_sdl_attach: cannot watch the display: %s",
                          strerror(errno));
    connection.watch = floop_watch(loop, connection.fd, FLOOP_READABLE, display_readable, NULL);
    if (!connection.watch) {
        close(connection.fd);
        return floop_last_error();
    }
    floop_keep_alive(loop, connection.watch, false);
    watched = connection;
    held_focus_reset();
    arrivals_start(watched.fd);
    return 0;
}

void connection_unwatch(floop *loop)
{
    if (watched.system == WINDOW_SYSTEM_OTHER)
        return;
    arrivals_stop();
    floop_cancel(loop, watched.watch);
    close(watched.fd);
    watched = (struct connection){0};
}

bool connection_is_quiet(void)
{
    int unread;
    return watched.system != WINDOW_SYSTEM_OTHER && ioctl(watched.fd, FIONREAD, &unread) == 0 &&
           unread == 0;
}

/* Each key has one byte, which is 1 while the key is down. */
static bool key_is_held(void)
{
    int count;
    const void *keys = SDL_GetKeyboardState(&count);
    return memchr(keys, 1, (size_t)count) != NULL;
}

static double pump_wayland(void)
{
    /* SDL's answers to the compositor from one pump are only sent by the next. */
    SDL_PumpEvents();
    SDL_PumpEvents();
    /* Wayland leaves key repeat to the client, and SDL makes the repeats only while pumping. */
    if (key_is_held())
        return INPUT_POLL_MS;
    if (!runtime_is_sdl3() || arrivals_are_heard())
        return INFINITY;
    /* SDL3's thread may empty the connection before we have woken, and nothing would tell us. */
    return SDL_GetKeyboardFocus() || SDL_GetMouseFocus() ? INPUT_POLL_MS : UNFOCUSED_WAIT_MS;
}

static double pump_x11(const floop *loop)
{
    SDL_PumpEvents();
    return held_focus_wait(loop);
}

double connection_pump(floop *loop)
{
    if (watched.system == WINDOW_SYSTEM_OTHER) {
        SDL_PumpEvents();
        return connection_has_display() ? INPUT_POLL_MS : INFINITY;
    }
    const double reading = arrivals_before_pump(floop_current_phase(loop) != FLOOP_PHASE_FRAME);
    const double pumping = watched.system == WINDOW_SYSTEM_X11 ? pump_x11(loop) : pump_wayland();
    return SDL_min(reading, pumping);
}
