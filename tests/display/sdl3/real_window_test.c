/* What only SDL3 has, on X11 and on Wayland. */
#include <dlfcn.h>

#include "app.h"
#include "real_window.h"

static bool is_occluded;

/* Neither of the tests' displays reports a window that is only covered. */
__attribute__((visibility("default"))) SDL_WindowFlags SDL_GetWindowFlags(SDL_Window *window)
{
    const SDL_WindowFlags flags =
        ((__typeof__(SDL_GetWindowFlags) *)dlsym(RTLD_NEXT, __func__))(window);
    return is_occluded ? flags | SDL_WINDOW_OCCLUDED : flags;
}

TEST(occluded_window_gets_no_frames_until_it_is_exposed)
{
    const struct real_window shown = show_window();
    int frames = 0;
    is_occluded = true;
    floop_request_animation_frame(shown.loop, count_frames, &frames);
    assert_ok(floop_run_for(shown.loop, 200));
    is_occluded = false;
    assert_int_equal(frames, 0);
    run_frames(&shown, 3);
    assert_true(frames >= 3);
}

/* SDL3's thread for the cursor races with the loop for each key, so there are many. */
TEST(every_key_wakes_a_loop_that_does_not_poll)
{
    const struct real_window shown = show_window();
    for (int i = 0; i < 20; i++) {
        xdotool("key x");
        await_event(&shown, SDL_EVENT_KEY_UP);
    }
    run_until_quiet(shown.loop);
}

static struct real_window app_window;

static SDL_AppResult log_keys_and_pass_on(const SDL_Event *event)
{
    if (event->type == SDL_EVENT_KEY_UP)
        note("app=%s", SDL_GetKeyName(event->key.key));
    return floop_sdl_app_event(event);
}

static int await_key_release(floop *loop, const char *action)
{
    xdotool(action);
    floop_signal *timeout = floop_signal_timeout(loop, PATIENCE_MS);
    return floop_await(floop_sdl_next_event(app_window.sdl, SDL_EVENT_KEY_UP, timeout)).error;
}

/* These return whether their state came in time. */
static bool animate_until_paced(floop *loop)
{
    const double deadline = floop_now(loop) + PATIENCE_MS;
    do {
        floop_await(floop_next_frame(loop, floop_signal_timeout(loop, PATIENCE_MS)));
        SDL_RenderClear(app_window.renderer);
        push((SDL_Event){.type = SDL_EVENT_USER});
    } while (display_allows_sleep() && !floop_current_frame(loop)->by_events &&
             floop_now(loop) < deadline);
    return floop_now(loop) < deadline;
}

static bool rest_until_quiet(floop *loop)
{
    const double deadline = floop_now(loop) + PATIENCE_MS;
    bool is_quiet = false;
    while (!is_quiet && floop_now(loop) < deadline) {
        const int iterations = app_iterations();
        const uint64_t sleeps = stats_of(loop).sleeps;
        floop_await(floop_sleep(loop, 300, NULL));
        is_quiet = app_iterations() == iterations &&
                   (stats_of(loop).sleeps - sleeps <= 1 || !display_allows_sleep());
    }
    return is_quiet;
}

static floop_result play(floop *loop, void *data)
{
    note("%d", await_key_release(loop, "key x"));
    note("%s", animate_until_paced(loop) ? "paced" : "unpaced");
    note("%s", rest_until_quiet(loop) ? "quiet" : "restless");
    note("%d", await_key_release(loop, "key y"));
    floop_stop(loop);
    return floop_nothing();
}

TEST(app_hears_real_keys_follows_the_vsync_and_sleeps_when_idle)
{
    app_window = show_window();
    floop_sdl_listen(app_window.sdl, SDL_EVENT_KEY_UP, log_key, label("listener"));
    floop_async(app_window.loop, play, NULL);
    assert_int_equal(run_app(app_window.loop, log_keys_and_pass_on), SDL_APP_SUCCESS);
    xdotool(NULL);
    assert_log("app=X listener=X 0 paced quiet app=Y listener=Y 0");
}
