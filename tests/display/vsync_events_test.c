/* What holds wherever the window system tells the vsync. */
#include <math.h>

#include "real_window.h"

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
    shown.renderer = create_renderer(shown.window, false);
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
    SDL_Window *window = create_window("gl", SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    assert_non_null(context);
    attach(shown.loop, &(floop_sdl_options){.window = window, .present = swap_at_once});
    run_until_events_pace(&shown);
    assert_ok(floop_set_frame_rate(shown.loop, INFINITY));
    const double deadline = floop_now(shown.loop) + PATIENCE_MS;
    while (run_frames(&shown, 30).by_events) {
        assert_ptr_equal(SDL_GL_GetCurrentWindow(), window);
        /* Xvfb cannot set the interval, so it is whatever the driver says. */
        if (swap_interval() != 0)
            skip();
        assert_true(floop_now(shown.loop) < deadline);
    }
    SDL_GL_DeleteContext(context);
}
