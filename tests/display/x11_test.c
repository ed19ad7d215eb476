/* Xvfb with a window manager. */
#include <signal.h>

#include "real_window.h"

static void await_minimised(const struct real_window *shown, bool minimised)
{
    while (!(SDL_GetWindowFlags(shown->window) & SDL_WINDOW_MINIMIZED) == minimised)
        await_event(shown, FLOOP_SDL_ANY_EVENT);
}

TEST(minimised_window_gets_no_frames_and_does_not_spin_until_it_is_restored)
{
    const struct real_window shown = show_window();
    int frames = 0;
    floop_request_animation_frame(shown.loop, count_frames, &frames);
    xdotool("getactivewindow windowminimize");
    await_minimised(&shown, true);
    frames = 0;
    run_until_quiet(shown.loop);

    const uint64_t tasks = stats_of(shown.loop).tasks;
    floop_set_timeout(shown.loop, log_name, 50, label("timer"));
    assert_in_range(sleeps_in(shown.loop, 300), 1, display_allows_sleep() ? 2 : 40);
    assert_log("timer");
    assert_int_equal(stats_of(shown.loop).tasks, tasks + 1);
    assert_int_equal(frames, 0);

    xdotool("search --name frameloop.test windowactivate");
    await_minimised(&shown, false);
    run_frames(&shown, 5);
    assert_true(frames >= 5);
}

TEST(imitated_vsync_gives_way_to_the_timer_grid_until_detach)
{
    const struct real_window shown = show_window_without_events();
    const floop_frame frame = run_frames(&shown, 30);
    assert_int_equal(frame.paced_by, FLOOP_PACED_BY_TIMER);
    assert_ms(frame.period, 1000.0 / 60);
    assert_false(has_vsync(shown.renderer));
    assert_ok(floop_sdl_detach(shown.sdl));
    assert_true(has_vsync(shown.renderer));
}

TEST(mouse_does_not_wait_for_an_open_gamepads_poll)
{
    const struct real_window shown = show_window();
    assert_true(init_subsystem(SDL_INIT_JOYSTICK));
    assert_non_null(SDL_JoystickOpen(plug_in_gamepad()));
    assert_ok(floop_sdl_set_gamepad_rate(shown.sdl, 1));

    /* Were clicks found by polling, each of these would end a sleep of a whole second. */
    const double asleep = stats_of(shown.loop).asleep_ms;
    for (int i = 0; i < 5; i++) {
        xdotool("mousemove 200 200 click 1");
        await_event(&shown, SDL_MOUSEBUTTONUP);
    }
    assert_between(stats_of(shown.loop).asleep_ms - asleep, 0, 4900);
}

/* SDL turns the signal into an event only when it is pumped. */
TEST(second_loop_pumps_at_once_though_its_clock_is_behind_the_first_ones)
{
    const struct real_window shown = show_window();
    assert_ok(floop_run_for(shown.loop, 300));
    loop = use_loop(NULL);
    floop_sdl *sdl = attach(loop, &(floop_sdl_options){.window = shown.window});
    floop_sdl_listen(sdl, SDL_QUIT, log_sdl_event, label("quit"));
    raise(SIGINT);
    assert_ok(floop_run_for(loop, 0));
    assert_log("quit");
}
