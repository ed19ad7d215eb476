#include "real_window.h"

#ifndef _WIN32
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

bool display_allows_sleep(void)
{
#ifdef POLLS_FOR_INPUT
    return false;
#else
    return true;
#endif
}

void run_until_quiet(floop *loop)
{
    const double deadline = floop_now(loop) + PATIENCE_MS;
    while (sleeps_in(loop, 200) > 1 && display_allows_sleep())
        assert_true(floop_now(loop) < deadline);
}

#ifdef _WIN32
typedef HANDLE child;

/* Wine can run a program of the machine that has the display, but only by waiting for it. */
static DWORD WINAPI run_outside_wine(void *command)
{
    DWORD(WINAPI * run)
    (char *const *command, int waits) =
        (void *)GetProcAddress(GetModuleHandleW(L"ntdll"), "__wine_unix_spawnvp");
    return run ? run(command, true) : ERROR_NOT_SUPPORTED;
}

static child start_child(char **command)
{
    return CreateThread(NULL, 0, run_outside_wine, (void *)command, 0, NULL);
}

static bool child_succeeds(child thread)
{
    DWORD status = 1;
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &status);
    CloseHandle(thread);
    return status == 0;
}
#else
typedef pid_t child;

extern char **environ; // NOLINT(readability-redundant-declaration): not every unistd.h has it

static child start_child(char **command)
{
    pid_t id;
    return posix_spawnp(&id, command[0], NULL, NULL, command, environ) == 0 ? id : 0;
}

static bool child_succeeds(child id)
{
    int status = 0;
    waitpid(id, &status, 0);
    return status == 0;
}
#endif

void xdotool(const char *arguments)
{
    static child running;
    static char kept[256];
    /* The pause lets the loop fall asleep first. */
    static char *command[] = {(char *)"sh", (char *)"-c", (char *)"exec xdotool sleep 0.05 $0",
                              kept, NULL};
    const bool succeeded = !running || child_succeeds(running);
    running = 0;
    assert_true(succeeded);
    if (!arguments)
        return;
    assert_true(SDL_strlcpy(kept, arguments, sizeof kept) < sizeof kept);
    running = start_child(command);
    assert_true(running);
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

void await_quit(const struct real_window *shown)
{
    const double deadline = floop_now(shown->loop) + PATIENCE_MS;
    assert_ok(floop_run_for(shown->loop, PATIENCE_MS));
    assert_true(floop_now(shown->loop) < deadline);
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
        await_event(&shown, FLOOP_SDL_ANY_EVENT);
#ifdef _WIN32 /* With no window manager, the X server beneath Wine may send the keys elsewhere. */
    xdotool("search --onlyvisible --name frameloop.test windowfocus");
    xdotool(NULL);
#endif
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
