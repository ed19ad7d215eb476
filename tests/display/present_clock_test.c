/* Xvfb's Present extension, with its clock at 144 Hz. SDL claims whatever the test says. */
#include <dlfcn.h>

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
