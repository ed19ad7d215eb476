/* Xvfb's Present extension, with its clock at 144 Hz. SDL claims whatever the test says. */
#include <dlfcn.h>

#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include "real_window.h"

static int claimed_hz;

#ifdef FOR_SDL3
__attribute__((visibility("default"))) const SDL_DisplayMode *
SDL_GetCurrentDisplayMode(SDL_DisplayID display)
{
    static SDL_DisplayMode mode;
    mode = *((__typeof__(SDL_GetCurrentDisplayMode) *)dlsym(RTLD_NEXT, __func__))(display);
    mode.refresh_rate = (float)claimed_hz;
    return &mode;
}
#else
__attribute__((visibility("default"))) int SDL_GetCurrentDisplayMode(int index,
                                                                     SDL_DisplayMode *mode)
{
    const int error =
        ((__typeof__(SDL_GetCurrentDisplayMode) *)dlsym(RTLD_NEXT, __func__))(index, mode);
    mode->refresh_rate = claimed_hz;
    return error;
}
#endif

/* The server can pass for Xwayland, by either of that one's signs. */
static enum {
    NO_SIGN,
    SIGN_IS_EXTENSION,
    SIGN_IS_DISPLAY_NAME
} xwayland;

#ifdef FOR_SDL3
typedef SDL_DisplayID display_number;
typedef SDL_SharedObject shared_object;
typedef SDL_FunctionPointer loaded_function;
#else
typedef int display_number;
typedef void shared_object;
typedef void *loaded_function;
#endif

__attribute__((visibility("default"))) const char *SDL_GetDisplayName(display_number display)
{
    return xwayland == SIGN_IS_DISPLAY_NAME ? "XWAYLAND0 27\"" : "screen";
}

static __typeof__(xcb_get_extension_data) *real_find_extension;

static const xcb_query_extension_reply_t *find_extension(xcb_connection_t *connection,
                                                         xcb_extension_t *id)
{
    static const xcb_query_extension_reply_t found = {.present = true};
    const bool pretends = xwayland == SIGN_IS_EXTENSION && strcmp(id->name, "XWAYLAND") == 0;
    return pretends ? &found : real_find_extension(connection, id);
}

static int questions;

static xcb_void_cookie_t (*real_ask)(xcb_connection_t *, uint32_t, uint32_t, uint64_t, uint64_t,
                                     uint64_t);

static xcb_void_cookie_t count_question(xcb_connection_t *connection, uint32_t window,
                                        uint32_t serial, uint64_t target, uint64_t divisor,
                                        uint64_t remainder)
{
    questions++;
    return real_ask(connection, window, serial, target, divisor, remainder);
}

__attribute__((visibility("default"))) loaded_function SDL_LoadFunction(shared_object *handle,
                                                                        const char *name)
{
    loaded_function real =
        ((__typeof__(SDL_LoadFunction) *)dlsym(RTLD_NEXT, __func__))(handle, name);
    if (strcmp(name, "xcb_get_extension_data") == 0) {
        real_find_extension = (__typeof__(real_find_extension))real;
        return (loaded_function)find_extension;
    }
    if (strcmp(name, "xcb_present_notify_msc") == 0) {
        real_ask = (__typeof__(real_ask))real;
        return (loaded_function)count_question;
    }
    return real;
}

static struct real_window open_attached(const floop_options *options, const char *driver)
{
    struct real_window shown = {.loop = use_loop(options)};
    start_sdl();
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver);
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    shown.renderer = open_renderer("clock");
    shown.sdl = attach(shown.loop, &(floop_sdl_options){.renderer = shown.renderer});
    return shown;
}

/* A busy machine can spoil a few measurements, so this waits for a few good ones. */
static void await_delta(const struct real_window *shown, double delta)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS;
    for (int in_a_row = 0; in_a_row < 5;) {
        const bool is_good = SDL_fabs(run_until_events_pace(shown).delta - delta) < delta / 20;
        in_a_row = is_good ? in_a_row + 1 : 0;
        assert_true(floop_now(shown->loop) < deadline);
    }
}

TEST(events_give_the_rate_whatever_sdl_claims)
{
    const int claims[] = {0, 144, 60, 60000, -1};
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        claimed_hz = claims[i];
        const struct real_window shown = open_attached(NULL, "opengl");
        await_delta(&shown, 1000.0 / 144);
    }
    claimed_hz = 0;
}

TEST(a_software_renderer_is_not_held_to_the_rate_that_sdl_imitates)
{
    const struct real_window shown = open_attached(NULL, "software");
    await_delta(&shown, 1000.0 / 144);
}

TEST(a_cap_of_30_takes_every_fifth_vsync)
{
    const struct real_window shown = open_attached(NULL, "opengl");
    assert_ok(floop_set_frame_rate(shown.loop, 30));
    await_delta(&shown, 5 * 1000.0 / 144);
}

/* Any further answer would come from Xwayland's timer, and pass for a display of 59 Hz. */
TEST(xwayland_is_asked_only_once_for_each_present)
{
    for (xwayland = SIGN_IS_EXTENSION; xwayland <= SIGN_IS_DISPLAY_NAME; xwayland++) {
        questions = 0;
        const struct real_window shown = open_attached(NULL, "software");
        run_until_events_pace(&shown);
        const floop_frame last = run_frames(&shown, 10);
        run_until_quiet(shown.loop);
        assert_in_range(questions, 1, last.number);
    }
    xwayland = NO_SIGN;
}

TEST(events_stop_when_the_animation_does)
{
    const struct real_window shown = open_attached(NULL, "opengl");
    floop_sdl_listen(shown.sdl, SDL_QUIT, stop_on_event, NULL);
    run_until_events_pace(&shown);
    run_until_quiet(shown.loop);
}

TEST(a_loop_in_virtual_time_keeps_to_its_own_grid)
{
    const struct real_window shown =
        open_attached(&(floop_options){.virtual_time = true}, "opengl");
    const floop_frame frame = run_frames(&shown, 30);
    assert_int_equal(frame.paced_by, FLOOP_PACED_BY_TIMER);
    assert_ms(frame.delta, 1000.0 / 60);
}
