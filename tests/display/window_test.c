/* What holds on both X11 and Wayland. */
#include <sys/socket.h>
#include <unistd.h>

#include <math.h>

#include "real_window.h"

TEST(open_window_that_does_not_animate_makes_no_wake_ups)
{
    const struct real_window shown = show_window();
    if (!display_allows_sleep())
        skip();
    const uint64_t frames = stats_of(shown.loop).frames;
    assert_in_range(sleeps_in(shown.loop, 400), 0, 1);
    assert_int_equal(stats_of(shown.loop).frames, frames);
}

static Uint32 write_byte(Uint32 interval, void *fd)
{
    return write(*(int *)fd, "", 1) == 1 ? 0 : interval;
}

static void stop_on_data(floop *loop, int fd, unsigned events, void *data)
{
    note("socket");
    floop_stop(loop);
}

TEST(either_a_key_or_a_socket_wakes_a_loop_that_waits_for_both)
{
    const struct real_window shown = show_window();
    int fds[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), 0);
    const floop_id watch = floop_watch(shown.loop, fds[0], FLOOP_READABLE, stop_on_data, NULL);

    xdotool("key x");
    assert_int_equal(await_event(&shown, SDL_KEYDOWN).key.keysym.sym, SDLK_x);
    await_event(&shown, SDL_KEYUP);
    run_until_quiet(shown.loop);

    assert_int_equal(SDL_InitSubSystem(SDL_INIT_TIMER), 0);
    SDL_AddTimer(50, write_byte, &fds[1]);
    const uint64_t sleeps = sleeps_in(shown.loop, PATIENCE_MS);
    assert_true(sleeps <= 1 || !display_allows_sleep());
    assert_log("socket");
    floop_cancel(shown.loop, watch);
    close(fds[0]);
    close(fds[1]);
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
    assert_int_equal(await_event(&shown, SDL_KEYUP).key.keysym.sym, SDLK_y);
    assert_true(frames > 0);
}

TEST(loop_can_be_destroyed_after_sdl_has_quit_in_the_middle_of_an_animation)
{
    const struct real_window shown = show_window();
    run_until_events_pace(&shown);
    stop_sdl();
    destroy_loop();
}

TEST(events_can_be_turned_off_and_on_in_the_middle_of_an_animation)
{
    const struct real_window shown = show_window();
    run_until_events_pace(&shown);
    SDL_SetHint(FLOOP_SDL_HINT_VSYNC_EVENTS, "0");
    assert_false(run_frames(&shown, 1).by_events);
    SDL_SetHint(FLOOP_SDL_HINT_VSYNC_EVENTS, "1");
    run_until_events_pace(&shown);
}

static void present_if_there_is_a_renderer(floop *loop, SDL_Window *window, bool paces, void *data)
{
    if (SDL_GetRenderer(window))
        SDL_RenderPresent(SDL_GetRenderer(window));
}

TEST(events_go_on_when_sdl_replaces_the_servers_window)
{
    struct real_window shown = {.loop = use_loop(NULL)};
    start_sdl();
    shown.window = open_window("replaced");
    attach(shown.loop,
           &(floop_sdl_options){.window = shown.window, .present = present_if_there_is_a_renderer});
    run_frames(&shown, 2);
    shown.renderer = SDL_CreateRenderer(shown.window, -1, 0);
    assert_non_null(shown.renderer);
    run_frames(&shown, 30);
    run_until_events_pace(&shown);
    destroy_loop();
    SDL_DestroyRenderer(shown.renderer);
}

static void swap_at_once(floop *loop, SDL_Window *window, bool paces, void *data)
{
    SDL_GL_SetSwapInterval(0);
    SDL_GL_SwapWindow(window);
}

TEST(opengl_program_with_vsync_off_leaves_the_events_when_uncapped)
{
    const struct real_window shown = {.loop = use_loop(NULL)};
    start_sdl();
    SDL_Window *window = SDL_CreateWindow("gl", 0, 0, 320, 200, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    assert_non_null(context);
    attach(shown.loop, &(floop_sdl_options){.window = window, .present = swap_at_once});
    run_until_events_pace(&shown);
    assert_ok(floop_set_frame_rate(shown.loop, INFINITY));
    const double deadline = floop_now(shown.loop) + PATIENCE_MS;
    while (run_frames(&shown, 30).by_events) {
        assert_ptr_equal(SDL_GL_GetCurrentWindow(), window);
        /* Xvfb cannot set the interval, so it is whatever the driver says. */
        if (SDL_GL_GetSwapInterval() != 0)
            skip();
        assert_true(floop_now(shown.loop) < deadline);
    }
    SDL_GL_DeleteContext(context);
}
