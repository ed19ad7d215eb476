/* Each allocation, id and promise of the SDL add-on is refused in turn. */
#include "sdl_kit.h"
#include "shortage.h"

static SDL_Renderer *renderer;
static SDL_Window *second_window;

static floop_sdl *try_to_attach(floop *loop, floop_sdl_options options)
{
    floop_sdl *sdl = floop_sdl_attach(loop, &options);
    return made(sdl) && own(loop, floop_sdl_id(sdl)) ? sdl : NULL;
}

static void empty_queue(void)
{
    SDL_PumpEvents();
#ifndef FOR_SDL3
    /* A drop that the add-on has not taken is still ours, and flushing would not free its name. */
    for (SDL_Event drop; SDL_PeepEvents(&drop, 1, SDL_GETEVENT, SDL_DROPFILE, SDL_DROPFILE) == 1;)
        SDL_free(drop.drop.file);
#endif
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
}

static floop_result listen_to_keys(floop *loop, void *directory)
{
    empty_queue();
    floop_sdl *sdl = try_to_attach(loop, (floop_sdl_options){.renderer = renderer});
    if (!sdl)
        return floop_nothing();
    own(loop, floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("each")));
    own(loop, floop_sdl_listen_once(sdl, SDL_KEYDOWN, log_key, label("once")));
    worked(floop_sdl_set_gamepad_rate(sdl, 60));
    push_key(SDLK_a, NULL);
    push_key(SDLK_b, NULL);
    fulfilled(floop_await(floop_sleep(loop, 50, NULL)));
    assert_ok(floop_sdl_detach(sdl));
    return floop_nothing();
}

static floop_result await_events(floop *loop, void *directory)
{
    empty_queue();
    floop_signal *signal = floop_signal_timeout(loop, 100);
    floop_sdl *sdl = made(signal) ? try_to_attach(loop, (floop_sdl_options){0}) : NULL;
    if (!sdl)
        return floop_nothing();
    push_key(SDLK_a, NULL);
    if (fulfilled(floop_await(floop_sdl_next_key(sdl, signal))))
        note("key");
    if (!on_sdl2_compat()) {
        assert_true(queue_drop("level"));
        const floop_result drop = floop_await(floop_sdl_next_event(sdl, SDL_DROPFILE, signal));
        if (fulfilled(drop))
            assert_string_equal(((const SDL_Event *)drop.pointer)->drop.DROPPED, "level");
    }
    if (rejected(floop_await(floop_sdl_next_key(sdl, signal)), FLOOP_ETIMEDOUT))
        note("late");
    floop_promise *never = floop_sdl_next_event(sdl, SDL_QUIT, NULL);
    const bool is_made = made(never);
    assert_ok(floop_sdl_detach(sdl));
    if (is_made && rejected(floop_await(never), FLOOP_EABORTED))
        note("detached");
    empty_queue();
    return floop_nothing();
}

static void note_present(floop *loop, SDL_Window *window, bool paces, void *data)
{
    note("shown");
}

/* The attachments are left for floop_destroy to end. */
static floop_result present_two_windows(floop *loop, void *directory)
{
    empty_queue();
    const floop_sdl_options second = {.window = second_window, .present = note_present};
    if (try_to_attach(loop, (floop_sdl_options){.renderer = renderer}) &&
        try_to_attach(loop, second))
        fulfilled(floop_await(floop_next_frame(loop, NULL)));
    return floop_nothing();
}

#ifdef FOR_SDL3
/* As SDL_AppEvent would. */
static floop_result pass_on_an_event(floop *loop, void *directory)
{
    floop_sdl *sdl = try_to_attach(loop, (floop_sdl_options){0});
    floop_promise *dropped = sdl ? floop_sdl_next_event(sdl, SDL_DROPFILE, NULL) : NULL;
    const SDL_Event drop = {.drop = {.type = SDL_DROPFILE, .data = "level"}};
    if (sdl && made(dropped) && made(floop_sdl_app_event(&drop) == SDL_APP_CONTINUE) &&
        fulfilled(floop_await(dropped)))
        note("dropped");
    assert_ok(floop_sdl_detach(sdl));
    return floop_nothing();
}
#endif

static const struct scene scenes[] = {
    {"listeners", listen_to_keys, "each=A once=A each=B"},
    {"promises for events", await_events, "key late detached"},
    {"two windows", present_two_windows, "shown"},
#ifdef FOR_SDL3
    {"a main callback", pass_on_an_event, "dropped"},
#endif
    {0},
};

static void open_windows(void)
{
    start_sdl();
    renderer = open_renderer("first");
    second_window = open_window("second");
}

TEST(sdl_add_on_survives_any_allocation_failing)
{
    open_windows();
    sweep_memory(scenes, HEAP_FAIL_ONE);
    sweep_memory(scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(sdl_add_on_survives_meeting_a_limit_at_any_point)
{
    open_windows();
    sweep_limit(scenes, FLOOP_LIMIT_IDS);
    sweep_limit(scenes, FLOOP_LIMIT_PROMISES);
}
