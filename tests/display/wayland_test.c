/* Weston, whose presents really wait. */
#include <poll.h>

#include "real_window.h"

TEST(pacer_locks_to_the_real_rate_and_not_the_claimed_one)
{
    const struct real_window shown = show_window();
    assert_between(run_until_events_pace(&shown).period, 17, 100);
}

static int swap_interval_of_last_present;

static void note_swap_interval(floop *loop, SDL_Window *window, bool paces, void *data)
{
    swap_interval_of_last_present = swap_interval();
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
    assert_int_equal(swap_interval(), 1);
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
    SDL_Window *window = create_window("gl", SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    assert_non_null(context);
    attach(loop, &(floop_sdl_options){.window = window, .present = swap_window});
    assert_between(run_until_events_pace(&(struct real_window){.loop = loop}).period, 17, 100);
    SDL_GL_DeleteContext(context);
}

TEST(presents_alone_find_the_vsync_if_events_are_turned_off)
{
    const struct real_window shown = show_window_without_events();
    const floop_frame frame = run_until_locked(&shown);
    assert_false(frame.by_events);
    assert_between(frame.period, 17, 100);
}

TEST(minimised_window_gets_no_frames_and_lets_the_loop_sleep)
{
    const struct real_window shown = show_window();
    run_until_events_pace(&shown);
    int frames = 0;
    floop_request_animation_frame(shown.loop, count_frames, &frames);
    SDL_MinimizeWindow(shown.window);
    const double deadline = floop_now(shown.loop) + PATIENCE_MS;
    do {
        assert_true(floop_now(shown.loop) < deadline);
        frames = 0;
        assert_ok(floop_run_for(shown.loop, 500));
    } while (frames > 0);
    run_until_quiet(shown.loop);
    assert_int_equal(frames, 0);

    struct real_window other = {.loop = shown.loop, .renderer = open_renderer("other")};
    attach(shown.loop, &(floop_sdl_options){.renderer = other.renderer});
    run_until_events_pace(&other);
}

static void swap_every_other_frame(floop *loop, SDL_Window *window, bool paces, void *data)
{
    if (floop_current_frame(loop)->number % 2)
        SDL_RenderPresent(SDL_GetRenderer(window));
}

TEST(present_function_that_does_not_swap_is_not_taken_for_a_hidden_window)
{
    struct real_window shown = show_window();
    assert_ok(floop_sdl_detach(shown.sdl));
    attach(shown.loop,
           &(floop_sdl_options){.renderer = shown.renderer, .present = swap_every_other_frame});
    run_frames(&shown, 20);
}

TEST(vsync_that_the_program_sets_after_attaching_is_kept)
{
    for (int wanted = 0; wanted <= 1; wanted++) {
        struct real_window shown = {.loop = use_loop(NULL)};
        start_sdl();
        shown.renderer = open_renderer("vsync");
        SDL_RenderSetVSync(shown.renderer, !wanted);
        shown.sdl = attach(shown.loop, &(floop_sdl_options){.renderer = shown.renderer});
        SDL_RenderSetVSync(shown.renderer, wanted);
        run_frames(&shown, 3);
        assert_int_equal(swap_interval(), wanted);
        SDL_RenderSetVSync(shown.renderer, !wanted);
        run_frames(&shown, 3);
        assert_ok(floop_sdl_detach(shown.sdl));
        assert_int_equal(swap_interval(), !wanted);
    }
}

#define WAYLAND(type, name, ...) \
    ((type(*)(__VA_ARGS__))SDL_LoadFunction(SDL_LoadObject("libwayland-client.so.0"), name))

static struct {
    void *display, *queue;
    bool is_due;
} driver;

/* This follows SDL's gather, and does what a thread of NVIDIA's driver may do at any time. In
 * waiting for events of its own, it takes the key out of the socket. */
static double read_key_after_pump(floop *loop, void *self)
{
    if (!driver.is_due)
        return -1;
    driver.is_due = false;
    xdotool("keydown x");
    const int fd = WAYLAND(int, "wl_display_get_fd", void *)(driver.display);
    xdotool(NULL);
    poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 200); /* SDL3's thread may be first. */
    WAYLAND(int, "wl_display_roundtrip_queue", void *, void *)(driver.display, driver.queue);
    return -1;
}

static bool deliver_nothing(floop *loop, void *self)
{
    return false;
}

static void read_key_at_bedtime(floop *loop, void *data)
{
    driver.is_due = true;
}

TEST(key_that_a_driver_reads_wakes_the_loop)
{
    const struct real_window shown = show_window();
    driver.display = wayland_display_of(shown.window);
    assert_non_null(driver.display);
    driver.queue = WAYLAND(void *, "wl_display_create_queue", void *)(driver.display);
    floop_add_input(shown.loop,
                    &(floop_input){.gather = read_key_after_pump, .deliver = deliver_nothing});
    floop_set_timeout(shown.loop, read_key_at_bedtime, 50, NULL);
    await_event(&shown, SDL_KEYDOWN);
    xdotool("keyup x");
    await_event(&shown, SDL_KEYUP);
}

#ifdef FOR_SDL3
TEST(adaptive_vsync_comes_back_when_its_window_paces_again)
{
    const struct real_window first = show_window();
    struct real_window second = {.loop = first.loop, .renderer = open_renderer("adaptive")};
    assert_true(SDL_SetRenderVSync(second.renderer, SDL_RENDERER_VSYNC_ADAPTIVE));
    attach(first.loop, &(floop_sdl_options){.renderer = second.renderer});
    run_frames(&first, 3);
    assert_false(has_vsync(second.renderer));
    assert_ok(floop_sdl_detach(first.sdl));
    run_frames(&second, 3);
    assert_int_equal(swap_interval(), SDL_RENDERER_VSYNC_ADAPTIVE);
}
#endif
