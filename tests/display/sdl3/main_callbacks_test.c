/* SDL3's main callbacks, on the dummy driver. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "app.h"

enum {
    PUSHES = 3000
};

static floop_sdl *sdl;

static void start(floop *loop)
{
    start_sdl();
    sdl = attach(loop, NULL);
}

static floop *start_on_real_clock(void)
{
    floop *loop = use_loop(NULL);
    start(loop);
    return loop;
}

static SDL_AppResult log_and_pass_on(const SDL_Event *event)
{
    if (event->type == SDL_EVENT_KEY_DOWN)
        note("app=%s", SDL_GetKeyName(event->key.key));
    return floop_sdl_app_event(event);
}

static void press_b(floop *loop, void *data)
{
    push_key(SDLK_B, NULL);
}

TEST(event_reaches_the_app_and_then_the_listeners_once_whoever_has_the_turn)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_key, label("listener"));
    push_key(SDLK_A, NULL);
    floop_set_timeout(loop, press_b, 10, NULL);
    floop_set_timeout(loop, stop_loop, 20, NULL);
    assert_int_equal(run_app(loop, log_and_pass_on), SDL_APP_SUCCESS);
    assert_log("app=A listener=A app=B listener=B");
}

static SDL_AppResult keep_a_back(const SDL_Event *event)
{
    const bool is_kept = event->type == SDL_EVENT_KEY_DOWN && event->key.key == SDLK_A;
    return is_kept ? SDL_APP_CONTINUE : floop_sdl_app_event(event);
}

static void press_a_and_b(floop *loop, void *data)
{
    push_key(SDLK_A, NULL);
    push_key(SDLK_B, NULL);
}

TEST(event_that_the_app_keeps_back_is_not_heard)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_key, label("listener"));
    floop_set_timeout(loop, press_a_and_b, 10, NULL);
    floop_set_timeout(loop, stop_loop, 20, NULL);
    run_app(loop, keep_a_back);
    assert_log("listener=B");
}

static void log_phase_of_event(floop *loop, const SDL_Event *event, void *data)
{
    note("%s", floop_phase_name(floop_current_phase(loop)));
}

static void log_present(floop *loop, SDL_Window *window, bool paces, void *data)
{
    note("present");
}

static void press_and_request_frame(floop *loop, void *data)
{
    push_key(SDLK_A, NULL);
    floop_request_animation_frame(loop, log_frame, label("draw"));
}

TEST(input_that_a_frame_finds_is_heard_before_it_draws_and_presents)
{
    start(loop);
    attach(loop, &(floop_sdl_options){.window = open_window("a"), .present = log_present});
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_phase_of_event, NULL);
    floop_set_timeout(loop, press_and_request_frame, 100, NULL);
    floop_set_timeout(loop, stop_loop, 200, NULL);
    run_app(loop, log_and_pass_on);
    assert_log("app=A frame draw present");
}

TEST(endless_events_starve_no_frame_or_timer_of_an_app)
{
    start(loop);
    int frames = 0;
    floop_sdl_listen(sdl, SDL_EVENT_USER, push_again, NULL);
    push((SDL_Event){.type = SDL_EVENT_USER});
    floop_request_animation_frame(loop, count_frames, &frames);
    floop_set_timeout(loop, stop_loop, 90, NULL);
    run_app(loop, floop_sdl_app_event);
    assert_int_equal(frames, 6);
}

static void log_motion_slowly(floop *loop, const SDL_Event *event, void *data)
{
    note("%g", event->motion.xrel);
    floop_advance(loop, 10);
}

TEST(motion_that_the_app_has_passed_on_is_merged_with_its_fractions)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_EVENT_MOUSE_MOTION, log_motion_slowly, NULL);
    for (int i = 0; i < 6; i++)
        push((SDL_Event){.motion = {.type = SDL_EVENT_MOUSE_MOTION, .xrel = 0.25f}});
    floop_set_timeout(loop, stop_loop, 100, NULL);
    run_app(loop, floop_sdl_app_event);
    assert_log("0.25 1.25");
}

static floop_result await_file_timer_and_text(floop *loop, void *data)
{
    static char typed[] = "text";
    note("%s", error_name(floop_await(floop_read_file(loop, temp_path("absent"), NULL)).error));
    floop_await(floop_sleep(loop, 5, NULL));
    push((SDL_Event){.text = {.type = SDL_EVENT_TEXT_INPUT, .text = typed}});
    const SDL_Event *event =
        floop_await(floop_sdl_next_event(sdl, SDL_EVENT_TEXT_INPUT, NULL)).pointer;
    note("%s", event->text.text);
    floop_stop(loop);
    return floop_nothing();
}

static SDL_AppResult pass_on_and_spoil_text(const SDL_Event *event)
{
    const SDL_AppResult result = floop_sdl_app_event(event);
    if (event->type == SDL_EVENT_TEXT_INPUT)
        *(char *)event->text.text = '!';
    return result;
}

TEST(async_function_awaits_a_file_a_timer_and_an_event_whose_text_was_copied)
{
    loop = start_on_real_clock();
    floop_async(loop, await_file_timer_and_text, NULL);
    assert_int_equal(run_app(loop, pass_on_and_spoil_text), SDL_APP_SUCCESS);
    assert_log("ENOENT text");
}

static void stop_and_count_sleeps(floop *loop, void *sleeps)
{
    *(uint64_t *)sleeps = stats_of(loop).sleeps;
    floop_stop(loop);
}

TEST(idle_app_sleeps_inside_one_iteration)
{
    loop = start_on_real_clock();
    uint64_t sleeps = 0;
    floop_set_timeout(loop, stop_and_count_sleeps, 200, &sleeps);
    run_app(loop, floop_sdl_app_event);
    assert_int_equal(app_iterations(), 1);
    assert_in_range(sleeps, 0, 2);
}

static SDL_AppResult end_on_quit(const SDL_Event *event)
{
    const bool ends = event->type == SDL_EVENT_QUIT || event->type == SDL_EVENT_TERMINATING;
    return ends ? SDL_APP_FAILURE : floop_sdl_app_event(event);
}

/* SDL's own threads block the signal. */
static void *interrupt_soon(void *data)
{
    SDL_Delay(30);
    raise(SIGINT);
    return NULL;
}

TEST(app_with_no_attachment_and_no_work_goes_on_until_ctrl_c)
{
    loop = use_loop(NULL);
    start_sdl();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, interrupt_soon, NULL), 0);
    assert_int_equal(run_app(loop, end_on_quit), SDL_APP_FAILURE);
    pthread_join(thread, NULL);
}

/* When the system sends this event, SDL calls the app and queues nothing. */
static void terminate_and_flush(floop *loop, void *data)
{
    push((SDL_Event){.type = SDL_EVENT_TERMINATING});
    SDL_FlushEvent(SDL_EVENT_TERMINATING);
}

static void fail_if_reached(floop *loop, void *data)
{
    note("the loop ran on");
    floop_stop(loop);
}

TEST(app_that_finishes_inside_the_loops_turn_ends_though_the_queue_is_empty)
{
    start(loop);
    floop_set_timeout(loop, terminate_and_flush, 10, NULL);
    floop_set_timeout(loop, fail_if_reached, 1000, NULL);
    assert_int_equal(run_app(loop, end_on_quit), SDL_APP_FAILURE);
    assert_log("");
}

static struct counts {
    SDL_Thread *pusher;
    atomic_int seen_by_app;
    int heard, warnings;
    bool was_heard[PUSHES];
} counts;

/* For each warning, SDL empties its queue into SDL_AppEvent on this thread. */
static int push_with_warnings(void *data)
{
    for (int i = 0; i < PUSHES; i++) {
        SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_EVENT_USER, .code = i}});
        if (i % 10 == 0)
            SDL_PushEvent(&(SDL_Event){.type = SDL_EVENT_LOW_MEMORY});
    }
    return 0;
}

static void start_pusher(floop *loop, void *data)
{
    counts.pusher = SDL_CreateThread(push_with_warnings, "pusher", NULL);
}

static SDL_AppResult count_and_pass_on(const SDL_Event *event)
{
    counts.seen_by_app += event->type == SDL_EVENT_USER;
    return floop_sdl_app_event(event);
}

static void count_event(floop *loop, const SDL_Event *event, void *data)
{
    counts.warnings += event->type == SDL_EVENT_LOW_MEMORY;
    if (event->type == SDL_EVENT_USER) {
        assert_false(counts.was_heard[event->user.code]);
        counts.was_heard[event->user.code] = true;
        counts.heard++;
    }
    if (counts.heard == PUSHES && counts.warnings == PUSHES / 10 && counts.pusher) {
        SDL_WaitThread(counts.pusher, NULL);
        counts.pusher = NULL;
        floop_set_timeout(loop, stop_loop, 20, NULL);
    }
}

TEST(no_event_is_lost_or_doubled_when_another_thread_calls_the_app)
{
    loop = start_on_real_clock();
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, count_event, NULL);
    floop_set_immediate(loop, start_pusher, NULL);
    assert_int_equal(run_app(loop, count_and_pass_on), SDL_APP_SUCCESS);
    assert_int_equal(counts.seen_by_app, PUSHES);
    assert_int_equal(counts.heard, PUSHES);
    assert_int_equal(counts.warnings, PUSHES / 10);
}

/* SDL runs this inside a pump, which is also where a live resize calls the app. */
static void call_app_from_pump(void *loop)
{
    push_key(SDLK_A, NULL);
    push((SDL_Event){.type = SDL_EVENT_LOW_MEMORY});
    assert_int_equal(floop_sdl_app_iterate(loop), SDL_APP_CONTINUE);
    note("returned");
}

static int ask_for_call_from_pump(void *loop)
{
    return SDL_RunOnMainThread(call_app_from_pump, loop, false);
}

static void arrange_call_from_pump(floop *loop, void *data)
{
    SDL_WaitThread(SDL_CreateThread(ask_for_call_from_pump, "asker", loop), NULL);
}

TEST(app_that_is_called_inside_the_pump_runs_no_listener_there)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_key, label("listener"));
    floop_set_timeout(loop, arrange_call_from_pump, 10, NULL);
    floop_set_timeout(loop, stop_loop, 20, NULL);
    assert_int_equal(run_app(loop, log_and_pass_on), SDL_APP_SUCCESS);
    assert_log("app=A returned listener=A");
}

/* The user may drag the window while SDL_AppInit runs the loop. */
TEST(app_that_is_called_inside_the_pump_of_a_plain_run_goes_on)
{
    start(loop);
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_key, label("listener"));
    floop_set_timeout(loop, arrange_call_from_pump, 10, NULL);
    assert_ok(floop_run_for(loop, 20));
    assert_log("returned listener=A");
}

TEST(events_that_were_passed_on_come_first_in_a_plain_run_and_end_with_the_attachment)
{
    start(loop);
    const SDL_Event passed = {.key = {.type = SDL_EVENT_KEY_DOWN, .key = SDLK_A}};
    floop_sdl_listen(sdl, SDL_EVENT_KEY_DOWN, log_key, label("first"));
    push_key(SDLK_B, NULL);
    floop_sdl_app_event(&passed);
    assert_ok(floop_run_for(loop, 1));
    assert_log("first=A first=B");

    floop_sdl_app_event(&(SDL_Event){.text = {.type = SDL_EVENT_TEXT_INPUT, .text = "left"}});
    assert_ok(floop_sdl_detach(sdl));
    assert_int_equal(floop_sdl_app_event(&passed), SDL_APP_CONTINUE);
    floop_sdl_listen(attach(loop, NULL), FLOOP_SDL_ANY_EVENT, log_sdl_event, label("second"));
    assert_ok(floop_run_for(loop, 1));
    assert_log("");
}

static bool takes_messages(void)
{
    return SDL_GetHintBoolean(SDL_HINT_WINDOWS_ENABLE_MESSAGELOOP, true);
}

static void log_whether_messages_are_taken(floop *loop, void *data)
{
    note("%d", takes_messages());
    push_key(SDLK_A, NULL);
}

TEST(window_messages_are_left_to_the_loops_pump_until_the_last_detach)
{
    start(loop);
    for (int turn = 0; turn < 2; turn++) {
        floop_set_timeout(loop, log_whether_messages_are_taken, 10, NULL);
        assert_int_equal(floop_sdl_app_iterate(loop), SDL_APP_CONTINUE);
        assert_false(takes_messages());
        SDL_FlushEvent(SDL_EVENT_KEY_DOWN);
    }
    assert_log("1 1");
    assert_ok(floop_sdl_detach(sdl));
    assert_null(SDL_GetHint(SDL_HINT_WINDOWS_ENABLE_MESSAGELOOP));
}

static void iterate_in_plain_run(floop *loop, void *data)
{
    assert_int_equal(floop_sdl_app_iterate(loop), SDL_APP_FAILURE);
    assert_last_error(FLOOP_ENESTED, "floop_sdl_app_iterate");
    note("refused");
}

TEST(misuse_fails_the_app_with_a_reason)
{
    start(loop);
    assert_int_equal(floop_sdl_app_event(NULL), SDL_APP_FAILURE);
    assert_last_error(FLOOP_EINVAL, "the event is NULL");
    assert_int_equal(floop_sdl_app_iterate(NULL), SDL_APP_FAILURE);
    assert_last_error(FLOOP_EINVAL, "floop_sdl_app_iterate");
    floop *other = floop_create(NULL);
    assert_int_equal(floop_sdl_app_iterate(other), SDL_APP_FAILURE);
    assert_last_error(FLOOP_EBUSY, "another loop");
    assert_ok(floop_destroy(other));
    floop_set_immediate(loop, iterate_in_plain_run, NULL);
    assert_ok(floop_run(loop));
    assert_log("refused");
}
