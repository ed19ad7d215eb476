/* Weston, whose presents really wait. */
#include "real_window.h"

static floop_frame run_until_locked(const struct real_window *shown)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS * 2;
    for (;;) {
        const floop_frame frame = run_frames(shown, 1);
        if (frame.paced_by == FLOOP_PACED_BY_VSYNC)
            return frame;
        assert_true(floop_now(shown->loop) < deadline);
    }
}

TEST(pacer_locks_to_the_real_rate_and_not_the_claimed_one)
{
    const struct real_window shown = show_window();
    assert_between(run_until_locked(&shown).period, 17, 100);
}

static int swap_interval_of_last_present;

static void note_swap_interval(floop *loop, SDL_Window *window, bool paces, void *data)
{
    swap_interval_of_last_present = SDL_GL_GetSwapInterval();
}

TEST(second_window_presents_without_waiting_and_paces_once_the_first_is_gone)
{
    const struct real_window first = show_window();
    struct real_window second = {.loop = first.loop, .renderer = open_renderer("second")};
    second.sdl = attach(first.loop, &(floop_sdl_options){.renderer = second.renderer});
    /* The windows that do not pace present in order, so this comes just after the second. */
    floop_sdl *probe = attach(first.loop, &(floop_sdl_options){.present = note_swap_interval});
    swap_interval_of_last_present = -1;
    run_until_locked(&first);
    run_frames(&first, 3);
    assert_int_equal(swap_interval_of_last_present, 0);

    assert_ok(floop_sdl_detach(probe));
    assert_ok(floop_sdl_detach(first.sdl));
    run_frames(&second, 3);
    run_until_locked(&second);
    assert_int_equal(SDL_GL_GetSwapInterval(), 1);
}

static void swap_window(floop *loop, SDL_Window *window, bool paces, void *data)
{
    SDL_GL_SetSwapInterval(paces);
    SDL_GL_SwapWindow(window);
}

TEST(opengl_program_is_paced_through_its_present_function)
{
    loop = use_loop(NULL);
    start_sdl();
    SDL_Window *window = SDL_CreateWindow("gl", 0, 0, 320, 200, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    assert_non_null(context);
    attach(loop, &(floop_sdl_options){.window = window, .present = swap_window});
    assert_between(run_until_locked(&(struct real_window){.loop = loop}).period, 17, 100);
    SDL_GL_DeleteContext(context);
}
