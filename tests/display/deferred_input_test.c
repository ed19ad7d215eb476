/* Input that X11 has sent, but that does not leave the connection readable. Needs Xvfb with a
 * window manager. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>

#include <X11/Xlib.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include "real_window.h"

static void *load(const char *library, const char *name)
{
    void *function = SDL_LoadFunction(SDL_LoadObject(library), name);
    assert_non_null(function);
    return function;
}

#define XLIB(name) ((__typeof__(name) *)load("libX11.so.6", #name))
#define XCB(name) ((__typeof__(name) *)load("libxcb.so.1", #name))

struct x11 {
    Display *display;
    Window window;
};

static struct x11 x11_of(SDL_Window *window)
{
    struct x11 x11 = {0};
    x11.display = x11_display_of(window, &x11.window);
    assert_non_null(x11.display);
    return x11;
}

static void await_focus(const struct real_window *shown, bool focused)
{
    while (!(SDL_GetWindowFlags(shown->window) & SDL_WINDOW_INPUT_FOCUS) == focused)
        await_event(shown, FLOOP_SDL_ANY_EVENT);
}

static void go_fullscreen(SDL_Window *window)
{
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    assert_true(set_fullscreen_mode(window));
}

/* Gives the focus to a window of the test's own, which the window manager leaves alone. */
static void take_focus_from(SDL_Window *window)
{
    Display *display = x11_of(window).display;
    XSetWindowAttributes attributes = {.override_redirect = True};
    const Window thief =
        XLIB(XCreateWindow)(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, CopyFromParent,
                            InputOutput, NULL, CWOverrideRedirect, &attributes);
    XLIB(XMapWindow)(display, thief);
    XLIB(XSetInputFocus)(display, thief, RevertToNone, CurrentTime);
    XLIB(XSync)(display, False);
}

static void assert_idle(floop *loop)
{
    run_until_quiet(loop);
    assert_in_range(sleeps_in(loop, 400), 0, 1);
}

TEST(focus_that_is_lost_just_after_going_fullscreen_is_heard_and_the_loop_sleeps_again)
{
    const struct real_window shown = show_window();
    go_fullscreen(shown.window);
    assert_ok(floop_run_for(shown.loop, 100));
    take_focus_from(shown.window);
    await_focus(&shown, false);
    assert_idle(shown.loop);
}

TEST(focus_that_is_lost_just_after_attaching_a_fullscreen_window_is_heard)
{
    struct real_window shown = show_window();
    assert_ok(floop_sdl_detach(shown.sdl));
    go_fullscreen(shown.window);
    shown.sdl = attach(shown.loop, &(floop_sdl_options){.renderer = shown.renderer});
    floop_sdl_listen(shown.sdl, SDL_QUIT, stop_on_event, NULL);
    assert_ok(floop_run_for(shown.loop, 100));
    take_focus_from(shown.window);
    await_focus(&shown, false);
}

/* A thread that waits for an event of the Present extension on SDL's connection, as Mesa's Vulkan
 * driver does. XCB has it read whatever else arrives, and queue that for the other threads. */
static struct {
    pthread_t thread;
    xcb_connection_t *connection;
    xcb_special_event_t *events;
    __typeof__(xcb_wait_for_special_event) *wait;
    uint32_t window;
} reader;

static xcb_extension_t present = {.name = "Present"};

enum {
    PRESENT_NOTIFY_MSC = 2,
    PRESENT_SELECT_INPUT = 3,
    PRESENT_COMPLETE_NOTIFY_MASK = 2,
};

/* XCB fills in the first word of the request. */
static void send_to_present(uint8_t opcode, struct iovec words)
{
    struct iovec parts[3] = {[2] = words};
    const xcb_protocol_request_t request = {
        .count = 1, .ext = &present, .opcode = opcode, .isvoid = 1};
    assert_true(XCB(xcb_send_request)(reader.connection, 0, &parts[2], &request));
    XCB(xcb_flush)(reader.connection);
}

static void *wait_for_present(void *data)
{
    free(reader.wait(reader.connection, reader.events));
    return NULL;
}

static void start_reader(SDL_Window *window)
{
    typedef xcb_connection_t *get_connection_fn(Display * display);
    const struct x11 x11 = x11_of(window);
    reader.connection =
        ((get_connection_fn *)load("libX11-xcb.so.1", "XGetXCBConnection"))(x11.display);
    reader.window = (uint32_t)x11.window;
    reader.wait = XCB(xcb_wait_for_special_event);
    const uint32_t id = XCB(xcb_generate_id)(reader.connection);
    reader.events = XCB(xcb_register_for_special_xge)(reader.connection, &present, id, NULL);
    assert_non_null(reader.events);
    uint32_t request[] = {0, id, reader.window, PRESENT_COMPLETE_NOTIFY_MASK};
    send_to_present(PRESENT_SELECT_INPUT, (struct iovec){request, sizeof request});
    assert_int_equal(pthread_create(&reader.thread, NULL, wait_for_present, NULL), 0);
}

static void stop_reader(void)
{
    uint32_t request[10] = {0, reader.window};
    send_to_present(PRESENT_NOTIFY_MSC, (struct iovec){request, sizeof request});
    pthread_join(reader.thread, NULL);
    XCB(xcb_unregister_for_special_event)(reader.connection, reader.events);
}

/* Each key is a race between the reader and the loop's sleep, so there are many. */
TEST(keys_that_another_thread_reads_wake_the_loop_which_then_sleeps_again)
{
    const struct real_window shown = show_window();
    start_reader(shown.window);
    for (int i = 0; i < 30; i++) {
        xdotool("key x");
        await_event(&shown, SDL_KEYUP);
    }
    assert_idle(shown.loop);
    stop_reader();
}

static struct {
    struct x11 x11;
    int gathers_left;
} late_move;

/* This follows SDL's gather. The round trip takes the motion event out of the socket. */
static double move_pointer_after_pump(floop *loop, void *self)
{
    if (--late_move.gathers_left == 0) {
        const struct x11 x11 = late_move.x11;
        XLIB(XWarpPointer)(x11.display, None, x11.window, 0, 0, 0, 0, 20, 30);
        XLIB(XSync)(x11.display, False);
    }
    return -1;
}

static bool deliver_nothing(floop *loop, void *self)
{
    return false;
}

static void move_pointer_at_bedtime(floop *loop, void *data)
{
    late_move.gathers_left = 1;
}

TEST(event_that_is_read_between_the_pump_and_the_sleep_wakes_the_loop)
{
    const struct real_window shown = show_window();
    late_move.x11 = x11_of(shown.window);
    floop_add_input(shown.loop,
                    &(floop_input){.gather = move_pointer_after_pump, .deliver = deliver_nothing});
    floop_set_timeout(shown.loop, move_pointer_at_bedtime, 50, NULL);
    while (await_event(&shown, SDL_MOUSEMOTION).motion.y != 30)
        continue;
    /* The pointer now rests in the window. */
    assert_idle(shown.loop);
}

TEST(detaching_leaves_the_connection_as_it_was)
{
    const struct real_window shown = show_window();
    const int fd = ConnectionNumber(x11_of(shown.window).display);
    assert_ok(floop_sdl_detach(shown.sdl));
    assert_false(fcntl(fd, F_GETFL) & O_ASYNC);
    assert_int_equal(fcntl(fd, F_GETOWN), 0);
    assert_int_equal(fcntl(fd, F_GETSIG), 0);
}

TEST(connection_whose_signals_the_program_has_asked_for_is_left_alone)
{
    struct real_window shown = show_window();
    const int fd = ConnectionNumber(x11_of(shown.window).display);
    assert_ok(floop_sdl_detach(shown.sdl));
    assert_int_equal(fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_ASYNC), 0);
    shown.sdl = attach(shown.loop, &(floop_sdl_options){.renderer = shown.renderer});
    xdotool("key x");
    await_event(&shown, SDL_KEYUP);
    assert_int_equal(fcntl(fd, F_GETOWN), 0);
    assert_ok(floop_sdl_detach(shown.sdl));
    assert_true(fcntl(fd, F_GETFL) & O_ASYNC);
}
