/* The events and settings that only SDL3 has, on the dummy driver. */
#include <string.h>

#include "sdl_kit.h"

static floop_sdl *start(floop *loop)
{
    start_sdl();
    return attach(loop, NULL);
}

static char texts[2][8];

static void fresh_text(int index, const char *text)
{
    SDL_strlcpy(texts[index], text, sizeof texts[index]);
}

/* This stands for SDL's next pump, which frees the text. */
static void spoil_texts(floop *loop, const SDL_Event *event, void *data)
{
    memset(texts, 0, sizeof texts);
}

static void log_texts(floop *loop, const SDL_Event *event, void *data)
{
    const char *const *list = event->edit_candidates.candidates;
    if (event->type == SDL_EVENT_TEXT_INPUT)
        note("%s", event->text.text);
    else if (event->type == SDL_EVENT_TEXT_EDITING)
        note("%s", event->edit.text);
    else if (event->type == SDL_EVENT_TEXT_EDITING_CANDIDATES)
        note("%s,%s", list[0], list[1]);
    else if (event->type == SDL_EVENT_CLIPBOARD_UPDATE)
        note("%s,%s", event->clipboard.mime_types[0], event->clipboard.mime_types[1]);
    else
        note("%s,%s", event->drop.source, event->drop.data);
}

TEST(every_kind_of_text_outlasts_sdls_for_later_listeners_and_for_a_promise)
{
    floop_sdl *sdl = start(loop);
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, spoil_texts, NULL);
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, log_texts, NULL);
    const char *list[] = {texts[0], texts[1]};
    const struct {
        SDL_Event event;
        const char *heard;
    } cases[] = {
        {{.text = {.type = SDL_EVENT_TEXT_INPUT, .text = texts[0]}}, "one"},
        {{.edit = {.type = SDL_EVENT_TEXT_EDITING, .text = texts[1]}}, "two"},
        {{.drop = {.type = SDL_EVENT_DROP_TEXT, .source = texts[0], .data = texts[1]}}, "one,two"},
        {{.edit_candidates = {.type = SDL_EVENT_TEXT_EDITING_CANDIDATES,
                              .candidates = list,
                              .num_candidates = 2}},
         "one,two"},
        {{.clipboard = {.type = SDL_EVENT_CLIPBOARD_UPDATE,
                        .mime_types = list,
                        .num_mime_types = 2}},
         "one,two"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fresh_text(0, "one");
        fresh_text(1, "two");
        push(cases[i].event);
        const floop_result kept = floop_result_retain(
            floop_run_until(floop_sdl_next_event(sdl, cases[i].event.type, NULL)));
        assert_log(cases[i].heard);
        assert_ok(floop_run_for(loop, 1));
        log_texts(loop, kept.pointer, NULL);
        assert_log(cases[i].heard);
        floop_result_release(kept);
    }
}

static void pump(floop *loop, const SDL_Event *event, void *data)
{
    SDL_PumpEvents();
}

static const void *give_no_data(void *data, const char *type, size_t *size)
{
    return NULL;
}

TEST(text_that_sdl_itself_made_outlasts_a_pump_between_listeners)
{
    floop_sdl *sdl = start(loop);
    floop_sdl_listen_once(sdl, SDL_EVENT_CLIPBOARD_UPDATE, pump, NULL);
    floop_sdl_listen_once(sdl, SDL_EVENT_CLIPBOARD_UPDATE, log_texts, NULL);
    const char *types[] = {"image/png", "image/bmp"};
    assert_true(SDL_SetClipboardData(give_no_data, NULL, NULL, types, 2));
    assert_ok(floop_run(loop));
    assert_log("image/png,image/bmp");
}

TEST(new_kinds_of_event_go_only_to_their_window_even_once_it_is_destroyed)
{
    start_sdl();
    SDL_Window *own = open_window("own");
    const SDL_WindowID id = SDL_GetWindowID(own);
    floop_sdl *windows[] = {attach(loop, &(floop_sdl_options){.window = own}),
                            attach(loop, &(floop_sdl_options){.window = open_window("other")})};
    SDL_DestroyWindow(own);
    SDL_PumpEvents();
    SDL_FlushEvents(SDL_EVENT_FIRST, SDL_EVENT_LAST);
    floop_sdl_listen(windows[0], FLOOP_SDL_ANY_EVENT, log_sdl_event, label("own"));
    floop_sdl_listen(windows[1], FLOOP_SDL_ANY_EVENT, log_sdl_event, label("other"));
    const SDL_Event events[] = {
        {.window = {.type = SDL_EVENT_WINDOW_DESTROYED, .windowID = id}},
        {.window = {.type = SDL_EVENT_WINDOW_OCCLUDED, .windowID = id}},
        {.edit_candidates = {.type = SDL_EVENT_TEXT_EDITING_CANDIDATES, .windowID = id}},
        {.tfinger = {.type = SDL_EVENT_FINGER_CANCELED, .windowID = id}},
        {.pproximity = {.type = SDL_EVENT_PEN_PROXIMITY_IN, .windowID = id}},
        {.ptouch = {.type = SDL_EVENT_PEN_DOWN, .windowID = id}},
        {.pbutton = {.type = SDL_EVENT_PEN_BUTTON_UP, .windowID = id}},
        {.pmotion = {.type = SDL_EVENT_PEN_MOTION, .windowID = id}},
        {.paxis = {.type = SDL_EVENT_PEN_AXIS, .windowID = id}},
        {.drop = {.type = SDL_EVENT_DROP_POSITION, .windowID = id}},
        {.render = {.type = SDL_EVENT_RENDER_DEVICE_LOST, .windowID = id}},
#if SDL_VERSION_ATLEAST(3, 4, 0)
        {.pinch = {.type = SDL_EVENT_PINCH_UPDATE, .windowID = id}},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        push(events[i]);
        assert_ok(floop_run_for(loop, 1));
        assert_log("own");
    }
    push((SDL_Event){.kdevice = {.type = SDL_EVENT_KEYBOARD_ADDED, .which = id}});
    assert_ok(floop_run_for(loop, 1));
    assert_log("own other");
}

TEST(sentinel_that_the_programs_own_poll_leaves_is_not_heard_and_does_not_spin)
{
    loop = use_loop(NULL);
    floop_sdl_listen(start(loop), FLOOP_SDL_ANY_EVENT, log_key, label("heard"));
    push_key(SDLK_A, NULL);
    assert_true(SDL_PollEvent(&(SDL_Event){0}));
    assert_true(SDL_HasEvent(SDL_EVENT_POLL_SENTINEL));
    assert_in_range(sleeps_in(loop, 100), 0, 1);
    push_key(SDLK_B, NULL);
    assert_ok(floop_run_for(loop, 0));
    assert_log("heard=B");
}

static void name_own_call(floop *loop, const SDL_Event *event, void *data)
{
    floop_entry entry;
    assert_int_equal(floop_call_stack(loop, &entry, 1), 1);
    note("%s", entry.name);
}

TEST(renamed_calls_still_capture_the_callbacks_name)
{
    floop_sdl_listen_once(start(loop), SDL_EVENT_KEY_DOWN, name_own_call, NULL);
    push_key(SDLK_A, NULL);
    assert_ok(floop_run(loop));
    assert_log("name_own_call");
}
