/* The loop watches the descriptor of the socket to the X11 or Wayland server. */
#include "webapi/sdl/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <SDL_syswm.h>

#include <frameloop/extend.h>

#include "webapi/sdl/linux/arrivals.h"
#include "webapi/sdl/linux/library.h"
#include "webapi/sdl/linux/vsync_servers.h"

struct connection {
    enum connection_kind kind;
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

static SDL_SysWMinfo info_of(SDL_Window *window)
{
    SDL_SysWMinfo wm = {.subsystem = SDL_SYSWM_UNKNOWN};
    SDL_VERSION(&wm.version);
    SDL_GetWindowWMInfo(window, &wm);
    return wm;
}

uintptr_t connection_native_window(SDL_Window *window)
{
    const SDL_SysWMinfo wm = info_of(window);
    switch (wm.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return wm.info.x11.window;
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return (uintptr_t)wm.info.wl.surface;
#endif
    default:
        return 0;
    }
}

struct vsync_source *connection_open_vsync(floop *loop, SDL_Window *window)
{
    const SDL_SysWMinfo wm = info_of(window);
    switch (wm.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return x11_vsync_open(loop, wm.info.x11.display, (uint32_t)wm.info.x11.window);
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return wayland_vsync_open(loop, wm.info.wl.display, wm.info.wl.surface);
#endif
    default:
        return NULL;
    }
}

static struct connection connection_of(SDL_Window *window)
{
    const SDL_SysWMinfo wm = info_of(window);
    switch (wm.subsystem) {
#ifdef SDL_VIDEO_DRIVER_X11
    case SDL_SYSWM_X11:
        return (struct connection){
            .kind = CONNECTION_X11,
            .fd = ask_for_fd("libX11.so.6", "XConnectionNumber", wm.info.x11.display),
        };
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    case SDL_SYSWM_WAYLAND:
        return (struct connection){
            .kind = CONNECTION_WAYLAND,
            .fd = ask_for_fd("libwayland-client.so.0", "wl_display_get_fd", wm.info.wl.display),
        };
#endif
    default:
        return (struct connection){.kind = CONNECTION_NONE, .fd = -1};
    }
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
    if (watched.kind != CONNECTION_NONE)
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
    if (watched.kind == CONNECTION_X11)
        arrivals_start(watched.fd);
    return 0;
}

void connection_unwatch(floop *loop)
{
    if (watched.kind == CONNECTION_NONE)
        return;
    arrivals_stop();
    floop_cancel(loop, watched.watch);
    close(watched.fd);
    watched = (struct connection){0};
}

enum connection_kind connection_kind(void)
{
    return watched.kind;
}

bool connection_is_quiet(void)
{
    int unread;
    return watched.kind != CONNECTION_NONE && ioctl(watched.fd, FIONREAD, &unread) == 0 &&
           unread == 0;
}

double connection_before_pump(bool may_sleep)
{
    return arrivals_before_pump(may_sleep);
}
