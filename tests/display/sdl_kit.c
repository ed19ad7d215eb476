#include "sdl_kit.h"

#include <stdlib.h>

static SDL_Renderer *renderers[4];
static size_t renderer_count;

void stop_sdl(void)
{
    while (renderer_count > 0)
        SDL_DestroyRenderer(renderers[--renderer_count]);
    SDL_Quit();
}

static void check_sdl(bool succeeded)
{
    if (!succeeded)
        fail_msg("SDL: %s", SDL_GetError());
}

void start_sdl(void)
{
    static bool started;
    if (!started)
        assert_int_equal(atexit(stop_sdl), 0);
    started = true;
    stop_sdl();
    check_sdl(init_subsystem(SDL_INIT_VIDEO));
    SDL_PumpEvents();
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
}

SDL_Window *open_window(const char *title)
{
    SDL_Window *window = create_window(title, 0);
    check_sdl(window);
    return window;
}

SDL_Renderer *open_renderer(const char *title)
{
    assert_true(renderer_count < COUNT_OF(renderers));
    SDL_Renderer *renderer = create_renderer(open_window(title), true);
    check_sdl(renderer);
    renderers[renderer_count++] = renderer;
    return renderer;
}

floop_sdl *attach(floop *loop, const floop_sdl_options *options)
{
    floop_sdl *sdl = floop_sdl_attach(loop, options);
    assert_ok(sdl ? 0 : floop_last_error());
    return sdl;
}

void need_pushed_text(void)
{
    if (on_sdl2_compat())
        skip();
}

void push(SDL_Event event)
{
    check_sdl(SDL_PushEvent(&event) == 1);
}

void push_key(SDL_Keycode key, SDL_Window *window)
{
    push((SDL_Event){.key = {.type = SDL_KEYDOWN,
                             .windowID = window ? SDL_GetWindowID(window) : 0,
                             .KEYCODE = key}});
}

void log_sdl_event(floop *loop, const SDL_Event *event, void *data)
{
    note("%s", (const char *)data);
}

void log_key(floop *loop, const SDL_Event *event, void *data)
{
    note("%s=%s", (const char *)data, SDL_GetKeyName(event->key.KEYCODE));
}

void stop_on_event(floop *loop, const SDL_Event *event, void *data)
{
    floop_stop(loop);
}

void count_frames(floop *loop, const floop_frame *frame, void *data)
{
    ++*(int *)data;
    floop_request_animation_frame(loop, count_frames, data);
}

floop_stats stats_of(const floop *loop)
{
    floop_stats stats;
    assert_ok(floop_get_stats(loop, &stats));
    return stats;
}

uint64_t sleeps_in(floop *loop, double ms)
{
    const uint64_t before = stats_of(loop).sleeps;
    assert_ok(floop_run_for(loop, ms));
    return stats_of(loop).sleeps - before;
}

void push_again(floop *loop, const SDL_Event *event, void *data)
{
    floop_advance(loop, 0.1);
    push(*event);
}
