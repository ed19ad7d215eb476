/* Listeners and promises for SDL's events, on the dummy driver. */
#include "sdl_kit.h"

static floop_sdl *sdl;

static void start(floop *loop)
{
    start_sdl();
    sdl = attach(loop, NULL);
}

static void run(floop *loop)
{
    assert_ok(floop_run_for(loop, 1));
}

TEST(listeners_hear_their_type_or_all_oldest_first)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("first"));
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, log_sdl_event, label("any"));
    floop_sdl_listen(sdl, SDL_QUIT, log_sdl_event, label("quit"));
    (floop_sdl_listen)(sdl, SDL_KEYDOWN, log_key, label("last"));
    push_key(SDLK_a, NULL);
    push((SDL_Event){.type = SDL_QUIT});
    assert_log("");
    run(loop);
    assert_log("first=A any last=A any quit");
}

static void describe_call(floop *loop, const SDL_Event *event, void *data)
{
    floop_entry entry;
    assert_int_equal(floop_call_stack(loop, &entry, 1), 1);
    note("%s:%s", entry.name, floop_phase_name(floop_current_phase(loop)));
    floop_queue_microtask(loop, log_name, label("microtask"));
}

TEST(each_listener_is_a_named_task_of_the_poll_phase)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_KEYDOWN, describe_call, NULL);
    floop_sdl_listen(sdl, SDL_KEYDOWN, log_sdl_event, label("second"));
    push_key(SDLK_a, NULL);
    run(loop);
    assert_log("describe_call:poll microtask second");
}

TEST(waiting_input_is_delivered_before_the_frame)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_KEYDOWN, describe_call, NULL);
    floop_request_animation_frame(loop, log_frame, label("draw"));
    push_key(SDLK_a, NULL);
    run(loop);
    assert_log("describe_call:frame microtask draw");
}

TEST(once_listener_hears_one_event_and_lets_the_run_end)
{
    start(loop);
    floop_on_release(loop, floop_sdl_listen_once(sdl, SDL_KEYDOWN, log_key, label("a")),
                     log_release);
    (floop_sdl_listen_once)(sdl, SDL_KEYDOWN, log_key, label("b"));
    push_key(SDLK_x, NULL);
    push_key(SDLK_y, NULL);
    assert_ok(floop_run(loop));
    assert_log("a=X ~a b=X");
}

TEST(only_listeners_keep_the_loop_alive)
{
    start(loop);
    assert_false(floop_is_alive(loop));
    const floop_id id = floop_sdl_listen(sdl, SDL_QUIT, log_sdl_event, label("quit"));
    assert_true(floop_is_alive(loop));
    assert_ok(floop_keep_alive(loop, id, false));
    assert_false(floop_is_alive(loop));
}

static void swap_listener(floop *loop, const SDL_Event *event, void *data)
{
    if (floop_cancel(loop, *(floop_id *)data))
        floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("added"));
}

TEST(listener_added_or_removed_meanwhile_does_not_hear_the_event)
{
    start(loop);
    floop_id removed;
    floop_sdl_listen(sdl, SDL_KEYDOWN, swap_listener, &removed);
    removed = floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("removed"));
    floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("kept"));
    push_key(SDLK_a, NULL);
    push_key(SDLK_b, NULL);
    run(loop);
    assert_log("kept=A kept=B added=B");
}

TEST(abort_removes_a_bound_listener)
{
    start(loop);
    floop_controller *scene = floop_controller_create(loop);
    assert_ok(floop_bind(loop, floop_sdl_listen(sdl, SDL_KEYDOWN, log_key, label("scene")),
                         floop_controller_signal(scene)));
    push_key(SDLK_a, NULL);
    run(loop);
    floop_abort(scene);
    floop_controller_release(scene);
    push_key(SDLK_b, NULL);
    run(loop);
    assert_log("scene=A");
    assert_false(floop_is_alive(loop));
}

TEST(stopped_run_goes_on_with_the_next_listener)
{
    start(loop);
    floop_sdl_listen_once(sdl, SDL_KEYDOWN, stop_on_event, NULL);
    floop_sdl_listen_once(sdl, SDL_KEYDOWN, log_key, label("next"));
    push_key(SDLK_a, NULL);
    assert_ok(floop_run(loop));
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("next=A");
}

TEST(listener_that_pushes_events_for_ever_starves_no_frame_or_timer)
{
    start(loop);
    int frames = 0;
    floop_sdl_listen(sdl, SDL_USEREVENT, push_again, NULL);
    push((SDL_Event){.type = SDL_USEREVENT});
    floop_request_animation_frame(loop, count_frames, &frames);
    floop_set_timeout(loop, stop_loop, 90, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(frames, 6);
}

TEST(events_go_to_their_own_window_and_those_of_none_to_all)
{
    start(loop);
    SDL_Window *left = open_window("left");
    SDL_Window *right = open_window("right");
    floop_sdl *windows[] = {attach(loop, &(floop_sdl_options){.window = left}),
                            attach(loop, &(floop_sdl_options){.window = right}), sdl};
    const char *const names[] = {"left", "right", "all"};
    SDL_PumpEvents();
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        floop_sdl_listen(windows[i], FLOOP_SDL_ANY_EVENT, log_sdl_event, label(names[i]));

    const Uint32 id = SDL_GetWindowID(right);
    const SDL_Event of_right[] = {
        {.window = {WINDOW_CHANGE(SDL_WINDOWEVENT_CLOSE), .windowID = id}},
        {.key = {.type = SDL_KEYUP, .windowID = id}},
        {.motion = {.type = SDL_MOUSEMOTION, .windowID = id}},
        {.button = {.type = SDL_MOUSEBUTTONDOWN, .windowID = id}},
        {.wheel = {.type = SDL_MOUSEWHEEL, .windowID = id}},
        {.tfinger = {.type = SDL_FINGERDOWN, .windowID = id}},
        {.user = {.type = SDL_USEREVENT, .windowID = id}},
    };
    for (size_t i = 0; i < COUNT_OF(of_right); i++) {
        push(of_right[i]);
        run(loop);
        assert_log("right all");
    }
    push((SDL_Event){.type = SDL_QUIT});
    push((SDL_Event){.user = {.type = SDL_USEREVENT, .windowID = 12345}});
    run(loop);
    assert_log("left right all left right all");
}

static void push_drop(const char *file)
{
    need_pushed_text();
    assert_true(queue_drop(file));
}

static void detach_and_read_drop(floop *loop, const SDL_Event *event, void *data)
{
    assert_ok(floop_sdl_detach(sdl));
    note("%s", event->drop.DROPPED);
}

TEST(listener_may_detach_and_still_read_its_event)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_DROPFILE, detach_and_read_drop, NULL);
    floop_sdl_listen(sdl, SDL_DROPFILE, log_sdl_event, label("later"));
    push_drop("level.map");
    assert_ok(floop_run(loop));
    assert_log("level.map");
}

TEST(promise_keeps_a_copy_of_the_next_event)
{
    start(loop);
    push_key(SDLK_a, NULL);
    push_drop("first.map");
    push_drop("second.map");
    const floop_result result =
        floop_result_retain(floop_run_until(floop_sdl_next_event(sdl, SDL_DROPFILE, NULL)));
    assert_ok(result.error);
    assert_ok(floop_run_for(loop, 1));
    const SDL_Event *event = result.pointer;
    assert_string_equal(event->drop.DROPPED, "first.map");
    floop_result_release(result);
    assert_false(floop_is_alive(loop));
}

static floop_result read_keys(floop *loop, void *data)
{
    for (;;) {
        const floop_result key =
            floop_await(floop_sdl_next_key(sdl, floop_signal_timeout(loop, 3000)));
        if (key.error)
            return key;
        note("%c", (char)key.number);
    }
}

TEST(async_function_gets_every_key_press_and_no_repeat_until_its_timeout)
{
    start(loop);
    push_key(SDLK_a, NULL);
    push((SDL_Event){.key = {.type = SDL_KEYDOWN, .repeat = 1, .KEYCODE = SDLK_a}});
    push_key(SDLK_b, NULL);
    assert_result(floop_run_until(floop_async(loop, read_keys, NULL)), "!ETIMEDOUT");
    assert_log("a b");
    assert_ms(floop_now(loop), 3000);
    assert_false(floop_is_alive(loop));
}

static floop_result race_for_keys(floop *loop, void *data)
{
    floop_result won = floop_nothing();
    for (int round = 0; round < 200 && !won.error; round++) {
        const floop_mark mark = floop_mark_borrowed(loop);
        floop_promise *key = floop_sdl_next_key(sdl, NULL);
        won.error =
            floop_await(floop_race(loop, FLOOP_PROMISES(key, floop_sleep(loop, 1, NULL)))).error;
        floop_release_since(loop, mark);
    }
    return floop_number(won.error);
}

TEST(promises_that_lose_races_do_not_pile_up)
{
    start(loop);
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 40));
    assert_result(floop_run_until(floop_async(loop, race_for_keys, NULL)), "=0");
}

TEST(stray_releases_leave_a_wait_as_it_is)
{
    start(loop);
    floop_signal *timeout = floop_signal_timeout(loop, 50);
    floop_promise *key = floop_sdl_next_key(sdl, timeout);
    floop_signal_release(timeout);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    floop_promise_release_lent(key);
    assert_last_error(FLOOP_EINVAL, "not held");
    assert_result(floop_run_until(key), "!ETIMEDOUT");
}

TEST(promise_rejects_if_its_signal_has_already_aborted)
{
    start(loop);
    floop_controller *controller = floop_controller_create(loop);
    floop_abort_with(controller, floop_number(7));
    floop_promise *key = floop_sdl_next_key(sdl, floop_controller_signal(controller));
    assert_result(floop_run_until(key), "!EABORTED=7");
    floop_controller_release(controller);
}

TEST(promise_rejects_when_the_window_is_detached)
{
    start(loop);
    floop_promise *key = floop_sdl_next_key(sdl, NULL);
    assert_ok(floop_sdl_detach(sdl));
    const floop_result result = floop_run_until(key);
    assert_int_equal(result.error, FLOOP_EABORTED);
    assert_contains(result.message, "detached");
}

static floop_result log_next_key(floop *loop, void *data)
{
    note("%s", describe(floop_await(floop_sdl_next_key(sdl, NULL))));
    return floop_nothing();
}

TEST(destroy_resumes_a_function_that_awaits_a_key)
{
    start(loop);
    floop_async(loop, log_next_key, NULL);
    destroy_loop();
    assert_log("!ECANCELED");
}
