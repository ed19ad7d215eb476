/* What wakes a sleeping loop, and what it polls for, on the dummy driver and a real clock. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#include "sdl_kit.h"

enum {
    PUSHES = 2000,
    PATIENCE_MS = 20000,
};

static floop_sdl *sdl;

static floop *start(void)
{
    floop *loop = use_loop(NULL);
    start_sdl();
    sdl = attach(loop, &(floop_sdl_options){.window = open_window("waking")});
    floop_sdl_listen(sdl, SDL_APP_LOWMEMORY, log_sdl_event, label("keeps the loop alive"));
    assert_ok(floop_run_for(loop, 1));
    return loop;
}

/* The event must come by itself: the timeout's wake-up would find it too, but after rejecting. */
static void await_event(floop *loop, Uint32 type)
{
    const double deadline = floop_now(loop) + PATIENCE_MS;
    assert_ok(
        floop_run_until(floop_sdl_next_event(sdl, type, floop_signal_timeout(loop, PATIENCE_MS)))
            .error);
    assert_true(floop_now(loop) < deadline);
}

TEST(idle_loop_sleeps_once)
{
    assert_in_range(sleeps_in(start(), 100), 0, 1);
}

static sem_t may_push;

static void *push_one_at_a_time(void *data)
{
    for (int i = 0; i < *(int *)data; i++) {
        sem_wait(&may_push);
        SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .code = i}});
    }
    return NULL;
}

static void await_pushes(floop *loop, int count)
{
    pthread_t thread;
    sem_init(&may_push, 0, 0);
    assert_int_equal(pthread_create(&thread, NULL, push_one_at_a_time, &count), 0);
    for (int i = 0; i < count; i++) {
        sem_post(&may_push);
        await_event(loop, SDL_USEREVENT);
    }
    pthread_join(thread, NULL);
    sem_destroy(&may_push);
}

TEST(every_event_pushed_from_another_thread_wakes_the_loop_which_then_sleeps_again)
{
    loop = start();
    await_pushes(loop, PUSHES);
    assert_in_range(sleeps_in(loop, 100), 0, 2);
}

static void wake_host(void *woken)
{
    sem_post(woken);
}

static void note_push(floop *loop, const SDL_Event *event, void *has_arrived)
{
    *(bool *)has_arrived = true;
}

TEST(event_that_a_hosts_own_code_pushes_wakes_the_host)
{
    static sem_t woken;
    bool has_arrived = false;
    sem_init(&woken, 0, 0);
    loop = start();
    floop_sdl_listen(sdl, SDL_USEREVENT, note_push, &has_arrived);
    assert_ok(floop_dispatch(loop, 100));
    assert_ok(floop_set_wake_callback(loop, wake_host, &woken));
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    while (!has_arrived) {
        sem_wait(&woken);
        assert_ok(floop_dispatch(loop, 100));
    }
}

static filter_result hold_up_push(void *data, SDL_Event *event)
{
    if (event->type == SDL_USEREVENT)
        SDL_Delay(30);
    return 0;
}

TEST(event_that_is_queued_long_after_it_was_announced_is_not_left_waiting)
{
    loop = start();
    SDL_AddEventWatch(hold_up_push, NULL);
    await_pushes(loop, 3);
    SDL_DelEventWatch(hold_up_push, NULL);
    assert_in_range(sleeps_in(loop, 100), 0, 2);
}

/* The handler runs on this thread, so it interrupts no system call of the loop's. */
static void *raise_soon(void *number)
{
    SDL_Delay(20);
    raise(*(int *)number);
    return NULL;
}

TEST(each_quit_signal_wakes_the_loop_every_time)
{
    loop = start();
    int signals[] = {SIGINT, SIGINT, SIGTERM, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, raise_soon, &signals[i]), 0);
        await_event(loop, SDL_QUIT);
        pthread_join(thread, NULL);
    }
}

TEST(signals_are_as_they_were_once_sdl_has_quit)
{
    start();
    destroy_loop();
    SDL_Quit();
    assert_true(signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

#ifdef _WIN32 /* Only Windows has a queue of messages for each thread. */
TEST(message_that_nothing_takes_does_not_keep_the_loop_awake)
{
    loop = start();
    MSG message;
    PeekMessageW(&message, NULL, 0, 0, PM_NOREMOVE);
    assert_true(PostThreadMessageW(GetCurrentThreadId(), WM_APP, 0, 0));
    assert_in_range(sleeps_in(loop, 100), 0, 2);
    assert_true(PeekMessageW(&message, NULL, WM_APP, WM_APP, PM_REMOVE));
}
#endif

static void press_button(floop *loop, void *gamepad)
{
    SDL_JoystickSetVirtualButton(gamepad, 0, 1);
}

TEST(gamepad_is_polled_at_its_rate_and_only_while_open)
{
    loop = start();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_true(init_subsystem(SDL_INIT_JOYSTICK));
    const int index = plug_in_gamepad();
    assert_in_range(sleeps_in(loop, 100), 0, 1);

    SDL_Joystick *gamepad = SDL_JoystickOpen(index);
    assert_non_null(gamepad);
    assert_in_range(sleeps_in(loop, 400), 7, 51);
    assert_ok(floop_sdl_set_gamepad_rate(sdl, 10));
    assert_in_range(sleeps_in(loop, 400), 2, 5);
    floop_set_immediate(loop, press_button, gamepad);
    await_event(loop, SDL_JOYBUTTONDOWN);

    SDL_JoystickClose(gamepad);
    assert_in_range(sleeps_in(loop, 250), 0, 1);
}

TEST(input_method_is_polled_only_while_it_composes)
{
    need_pushed_text();
    loop = start();
#ifndef FOR_SDL3 /* SDL2 drops text events until then. */
    SDL_StartTextInput();
#endif
    push((SDL_Event){.edit = {.type = SDL_TEXTEDITING, .text = "ka"}});
    assert_in_range(sleeps_in(loop, 200), 3, 26);
    push((SDL_Event){.window = {WINDOW_CHANGE(SDL_WINDOWEVENT_FOCUS_LOST)}});
    assert_in_range(sleeps_in(loop, 100), 0, 1);
}

static filter_result drop_odd_codes(void *data, SDL_Event *event)
{
    return event->type != SDL_USEREVENT || event->user.code % 2 == 0;
}

static void *push_two_soon(void *data)
{
    for (int code = 1; code <= 2; code++) {
        SDL_Delay(20);
        SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .code = code}});
    }
    return NULL;
}

static void log_code(floop *loop, const SDL_Event *event, void *data)
{
    note("%d", event->user.code);
}

TEST(programs_own_filter_drops_some_pushes_and_the_others_wake_the_loop)
{
    loop = start();
    SDL_SetEventFilter(drop_odd_codes, NULL);
    floop_sdl_listen(sdl, SDL_USEREVENT, log_code, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, push_two_soon, NULL), 0);
    await_event(loop, SDL_USEREVENT);
    pthread_join(thread, NULL);
    assert_in_range(sleeps_in(loop, 100), 0, 2);
    SDL_SetEventFilter(NULL, NULL);
    assert_log("2");
}
