#include "real_window.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool display_allows_sleep(void)
{
    return !on_sdl2_compat() || strcmp(SDL_GetCurrentVideoDriver(), "wayland") != 0;
}

void run_until_quiet(floop *loop)
{
    const double deadline = floop_now(loop) + PATIENCE_MS;
    while (sleeps_in(loop, 200) > 1 && display_allows_sleep())
        assert_true(floop_now(loop) < deadline);
}

void xdotool(const char *arguments)
{
    static pid_t running;
    int status = 0;
    if (running)
        waitpid(running, &status, 0);
    running = 0;
    assert_int_equal(status, 0);
    if (!arguments)
        return;
    /* The pause lets the loop fall asleep first. */
    char *const command[] = {label("sh"), label("-c"), label("exec xdotool sleep 0.05 $0"),
                             label(arguments), NULL};
    assert_int_equal(posix_spawnp(&running, "sh", NULL, NULL, command, environ), 0);
}

SDL_Event await_event(const struct real_window *shown, Uint32 type)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS;
    const floop_result result = floop_run_until(
        floop_sdl_next_event(shown->sdl, type, floop_signal_timeout(shown->loop, PATIENCE_MS)));
    assert_ok(result.error);
    assert_true(floop_now(shown->loop) < deadline);
    return *(const SDL_Event *)result.pointer;
}

floop_frame run_frames(const struct real_window *shown, int count)
{
    for (int i = 0; i < count; i++) {
        SDL_RenderClear(shown->renderer);
        floop_signal *timeout = floop_signal_timeout(shown->loop, PATIENCE_MS);
        assert_ok(floop_run_until(floop_next_frame(shown->loop, timeout)).error);
    }
    return *floop_current_frame(shown->loop);
}

floop_frame run_until_locked(const struct real_window *shown)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS * 2;
    for (;;) {
        const floop_frame frame = run_frames(shown, 1);
        if (frame.paced_by == FLOOP_PACED_BY_VSYNC)
            return frame;
        assert_true(floop_now(shown->loop) < deadline);
    }
}

floop_frame run_until_events_pace(const struct real_window *shown)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS * 2;
    while (!run_frames(shown, 1).by_events)
        assert_true(floop_now(shown->loop) < deadline);
    return *floop_current_frame(shown->loop);
}

static struct real_window show_with_hint(const char *uses_events)
{
    xdotool(NULL);
    struct real_window shown = {.loop = use_loop(NULL)};
    start_sdl();
    shown.renderer = open_renderer("frameloop test");
    shown.window = SDL_RenderGetWindow(shown.renderer);
    SDL_SetHint(FLOOP_SDL_HINT_VSYNC_EVENTS, uses_events);
    shown.sdl = attach(shown.loop, &(floop_sdl_options){.renderer = shown.renderer});
    floop_sdl_listen(shown.sdl, SDL_QUIT, stop_on_event, NULL);
    run_frames(&shown, 2);
    while (!(SDL_GetWindowFlags(shown.window) & SDL_WINDOW_INPUT_FOCUS))
        await_event(&shown, SDL_WINDOWEVENT);
    run_until_quiet(shown.loop);
    return shown;
}

struct real_window show_window(void)
{
    return show_with_hint("1");
}

struct real_window show_window_without_events(void)
{
    return show_with_hint("0");
}
