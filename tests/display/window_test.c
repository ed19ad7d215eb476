/* What holds on X11, Wayland and Windows. */
#include "real_window.h"

#ifndef POLLS_FOR_INPUT /* The portable platform has nothing to sleep on. */
TEST(open_window_that_does_not_animate_makes_no_wake_ups)
{
    const struct real_window shown = show_window();
    const uint64_t frames = stats_of(shown.loop).frames;
    assert_in_range(sleeps_in(shown.loop, 400), 0, 1);
    assert_int_equal(stats_of(shown.loop).frames, frames);
}
#endif

static int write_byte_soon(void *fd)
{
    SDL_Delay(50);
    return (int)send(*(floop_descriptor *)fd, "", 1, 0);
}

static void stop_on_data(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    note("socket");
    floop_stop(loop);
}

TEST(either_a_key_or_a_socket_wakes_a_loop_that_waits_for_both)
{
    const struct real_window shown = show_window();
    floop_descriptor fds[2];
    make_socket_pair(fds);
    const floop_id watch = floop_watch(shown.loop, fds[0], FLOOP_READABLE, stop_on_data, NULL);

    xdotool("key x");
    assert_int_equal(await_event(&shown, SDL_KEYDOWN).key.KEYCODE, SDLK_x);
    await_event(&shown, SDL_KEYUP);
    run_until_quiet(shown.loop);

    SDL_Thread *writer = SDL_CreateThread(write_byte_soon, "writer", &fds[1]);
    const uint64_t sleeps = sleeps_in(shown.loop, PATIENCE_MS);
    SDL_WaitThread(writer, NULL);
    assert_true(sleeps <= 1 || !display_allows_sleep());
    assert_log("socket");
    floop_cancel(shown.loop, watch);
    close_socket(fds[0]);
    close_socket(fds[1]);
}

TEST(held_key_repeats_and_the_loop_sleeps_again_after_it)
{
    const struct real_window shown = show_window();
    xdotool("keydown x");
    assert_false(await_event(&shown, SDL_KEYDOWN).key.repeat);
    assert_true(await_event(&shown, SDL_KEYDOWN).key.repeat);
    assert_true(await_event(&shown, SDL_KEYDOWN).key.repeat);
    xdotool("keyup x");
    await_event(&shown, SDL_KEYUP);
    run_until_quiet(shown.loop);
}

TEST(key_pressed_during_an_animation_is_delivered)
{
    const struct real_window shown = show_window();
    int frames = 0;
    floop_request_animation_frame(shown.loop, count_frames, &frames);
    xdotool("key y");
    assert_int_equal(await_event(&shown, SDL_KEYUP).key.KEYCODE, SDLK_y);
    assert_true(frames > 0);
}
