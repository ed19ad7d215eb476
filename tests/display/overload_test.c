/* Motion that comes faster than its listener, on the dummy driver and in virtual time. */
#include "sdl_kit.h"

#define PERIOD (1000.0 / 60)

enum {
    QUEUE_LIMIT = 65535 /* SDL's */
};

static floop_sdl *sdl;

static struct mouse {
    double cost_ms; /* of each call of the listener */
    int sent;       /* The nth move is one pixel to the right, to x = n. */
    int heard, heard_outside_frames;
    int x;
    int most_behind;
} mouse;

static void hear_move(floop *loop, const SDL_Event *event, void *data)
{
    assert_true(event->motion.xrel > 0);
    assert_int_equal(event->motion.x, mouse.x + event->motion.xrel);
    assert_int_equal(event->motion.yrel, -2 * event->motion.xrel);
    mouse.most_behind = SDL_max(mouse.most_behind, mouse.sent - mouse.x);
    mouse.x = (int)event->motion.x;
    mouse.heard++;
    mouse.heard_outside_frames += floop_current_phase(loop) != FLOOP_PHASE_FRAME;
    assert_ok(floop_advance(loop, mouse.cost_ms));
}

static floop *start(void)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true});
    start_sdl();
    sdl = attach(loop, NULL);
    return loop;
}

static floop *start_mouse(double cost_ms)
{
    floop *loop = start();
    mouse = (struct mouse){.cost_ms = cost_ms};
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, hear_move, NULL);
    return loop;
}

static void move(int count)
{
    for (int i = 0; i < count; i++) {
        const coordinate x = (coordinate)++mouse.sent;
        push((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .xrel = 1, .yrel = -2}});
    }
}

/* A mouse that has moved `hz` times a second whenever the loop looks. */
static struct {
    double hz;
    floop_id id;
} stream;

static double gather_moves(floop *loop, void *self)
{
    move((int)(floop_now(loop) * stream.hz / 1000) - mouse.sent);
    return 1000 / stream.hz;
}

static bool deliver_nothing(floop *loop, void *self)
{
    return false;
}

/* Sources are gathered oldest first, and SDL must find the moves, so this attaches anew. */
static floop *start_stream(double hz, double cost_ms)
{
    floop *loop = start_mouse(cost_ms);
    assert_ok(floop_sdl_detach(sdl));
    stream.hz = hz;
    stream.id =
        floop_add_input(loop, &(floop_input){.gather = gather_moves, .deliver = deliver_nothing});
    sdl = attach(loop, NULL);
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, hear_move, NULL);
    return loop;
}

static void end_stream(floop *loop)
{
    floop_cancel(loop, stream.id);
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.x, mouse.sent);
}

static double longest_frame_ms;

static void draw(floop *loop, const floop_frame *frame, void *ms)
{
    longest_frame_ms = SDL_max(longest_frame_ms, stats_of(loop).frame_ms);
    assert_ok(floop_advance(loop, *(const double *)ms));
    floop_request_animation_frame(loop, draw, ms);
}

TEST(every_move_is_heard_while_the_listener_keeps_up)
{
    const struct {
        double hz, cost_ms;
    } loads[] = {{8000, 0.02}, {1000, 0.15}, {1000, 0.4}, {125, 2}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        loop = start_stream(loads[i].hz, loads[i].cost_ms);
        floop_request_animation_frame(loop, draw, &(double){4});
        assert_ok(floop_run_for(loop, 1000));
        end_stream(loop);
        assert_true(mouse.sent >= loads[i].hz - 1);
        assert_int_equal(mouse.heard, mouse.sent);
    }
}

TEST(flood_leaves_frames_their_rate_and_loses_no_distance)
{
    const double costs_ms[] = {0.13, 0.15, 0.5, 1, 2, 5, 12};
    for (size_t i = 0; i < COUNT_OF(costs_ms); i++) {
        loop = start_stream(8000, costs_ms[i]);
        floop_request_animation_frame(loop, draw, &(double){2});
        assert_ok(floop_run_for(loop, 200));
        const floop_stats before = stats_of(loop);
        longest_frame_ms = 0;
        assert_ok(floop_run_for(loop, 1000));
        assert_in_range(stats_of(loop).frames - before.frames, 59, 61);
        assert_int_equal(stats_of(loop).missed_frames, before.missed_frames);
        assert_between(longest_frame_ms - 2, 0, (costs_ms[i] > 1 ? 0.001 : 1.001) + costs_ms[i]);
        end_stream(loop);
    }
}

TEST(flood_with_no_frame_keeps_the_queue_short_and_lets_timers_run)
{
    loop = start_stream(8000, 0.5);
    int ticks = 0;
    floop_set_interval(loop, count_call, 100, &ticks);
    assert_ok(floop_run_for(loop, 12050));
    assert_int_equal(ticks, 120);
    assert_true(mouse.sent > QUEUE_LIMIT);
    assert_in_range(mouse.most_behind, 1, 8 * 10);
    end_stream(loop);
}

TEST(motion_gets_eight_ms_outside_a_frame_and_the_rest_is_merged)
{
    loop = start_mouse(0.5);
    move(16);
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.heard, 16);
    move(QUEUE_LIMIT - 1);
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.heard, 16 + 17);
    assert_int_equal(mouse.x, mouse.sent);
}

TEST(motion_gets_one_ms_of_a_frame_and_the_rest_is_merged)
{
    loop = start_mouse(0.25);
    move(100);
    floop_request_animation_frame(loop, log_frame, label("draw"));
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.heard, 5);
    assert_int_equal(mouse.heard_outside_frames, 0);
    assert_int_equal(mouse.x, 100);
}

static void take_long(floop *loop, const SDL_Event *event, void *data)
{
    assert_ok(floop_advance(loop, 20));
}

TEST(slow_listener_of_another_event_merges_nothing)
{
    loop = start_mouse(0.01);
    floop_sdl_listen(sdl, SDL_KEYDOWN, take_long, NULL);
    move(10);
    push_key(SDLK_a, NULL);
    move(10);
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.heard, 20);
}

static void work_long(floop *loop, void *data)
{
    note("%s", mouse.x < mouse.sent ? "half way" : "too late");
    assert_ok(floop_advance(loop, 20));
}

static void work_long_soon(floop *loop, const SDL_Event *event, void *data)
{
    floop_set_timeout(loop, work_long, 0, NULL);
}

TEST(slow_timer_in_the_middle_of_each_burst_merges_nothing)
{
    loop = start_mouse(0.25);
    for (int burst = 0; burst < 3; burst++) {
        floop_sdl_listen_once(sdl, SDL_MOUSEMOTION, work_long_soon, NULL);
        move(28);
        assert_ok(floop_run_for(loop, 100));
        assert_log("half way");
        assert_int_equal(mouse.heard, mouse.sent);
    }
}

static void work_for_ever(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 40));
    floop_set_timeout(loop, work_for_ever, 0, NULL);
}

TEST(cheap_listener_does_not_fall_behind_when_timers_take_nearly_all_the_time)
{
    loop = start_stream(8000, 0.02);
    floop_set_timeout(loop, work_for_ever, 0, NULL);
    assert_ok(floop_run_for(loop, 5000));
    assert_in_range(mouse.most_behind, 1, 8 * 4 * 40);
}

TEST(one_slow_call_does_not_merge_later_moves)
{
    loop = start_mouse(20);
    move(1);
    assert_ok(floop_run_for(loop, 100));
    mouse.cost_ms = 0.01;
    move(10);
    assert_ok(floop_run_for(loop, 100));
    assert_int_equal(mouse.heard, 11);
}

static floop_result await_moves(floop *loop, void *data)
{
    for (;;) {
        const floop_result result = floop_await(floop_sdl_next_event(sdl, SDL_MOUSEMOTION, NULL));
        if (result.error)
            return floop_nothing();
        hear_move(loop, result.pointer, NULL);
    }
}

TEST(work_after_awaiting_a_move_counts_too)
{
    loop = start();
    mouse = (struct mouse){.cost_ms = 0.5};
    floop_async(loop, await_moves, NULL);
    move(1000);
    assert_ok(floop_run_for(loop, 100));
    assert_in_range(mouse.heard, 17, 19);
    assert_int_equal(mouse.x, 1000);
}

TEST(work_after_awaiting_a_move_counts_if_it_ends_the_poll_phase_each_time)
{
    loop = start();
    mouse = (struct mouse){.cost_ms = 6};
    floop_async(loop, await_moves, NULL);
    move(1000);
    assert_ok(floop_run_for(loop, 100));
    assert_in_range(mouse.heard, 3, 4);
    assert_int_equal(mouse.x, 1000);
}

static void count_distance(floop *loop, const SDL_Event *event, void *total)
{
    *(int *)total += (int)event->motion.xrel;
}

TEST(delivery_that_is_left_half_way_and_gathered_again_loses_nothing)
{
    loop = start_mouse(0.5);
    int distance = 0;
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, stop_on_event, NULL);
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, count_distance, &distance);
    for (int i = 0; i < 200; i++) {
        move(i < 100 ? 5 : 0);
        floop_timeout(loop);
        assert_ok(floop_run_for(loop, 10));
    }
    assert_true(mouse.heard < 500);
    assert_int_equal(mouse.x, 500);
    assert_int_equal(distance, 500);
}

/* Runs a flood for a listener that takes more than a frame's share, until that has settled. */
static floop *start_costly_flood(void)
{
    floop *loop = start_stream(8000, 3);
    static double drawing_ms = 2;
    floop_request_animation_frame(loop, draw, &drawing_ms);
    assert_ok(floop_run_for(loop, 100));
    mouse.heard = mouse.heard_outside_frames = 0;
    return loop;
}

TEST(costly_listener_hears_a_flood_once_in_each_frame)
{
    loop = start_costly_flood();
    const uint64_t frames = stats_of(loop).frames;
    assert_ok(floop_run_for(loop, 500));
    assert_int_equal(mouse.heard, stats_of(loop).frames - frames);
    assert_int_equal(mouse.heard_outside_frames, 0);
}

static void log_phase_and_lag(floop *loop, const SDL_Event *event, void *sent_before)
{
    note("%s", floop_phase_name(floop_current_phase(loop)));
    assert_int_equal(mouse.x, *(const int *)sent_before);
}

static void press_key_once(floop *loop, void *sent_before)
{
    *(int *)sent_before = mouse.sent;
    push_key(SDLK_a, NULL);
}

TEST(key_in_a_flood_does_not_wait_for_the_frame)
{
    loop = start_costly_flood();
    int sent_before = 0;
    floop_sdl_listen(sdl, SDL_KEYDOWN, log_phase_and_lag, &sent_before);
    assert_ok(floop_run_until(floop_next_frame(loop, NULL)).error);
    floop_set_timeout(loop, press_key_once, 2, &sent_before);
    assert_ok(floop_run_for(loop, 100));
    assert_log("poll");
}

TEST(motion_does_not_wait_long_for_the_frame_of_a_hidden_window)
{
    loop = start_costly_flood();
    attach(loop, &(floop_sdl_options){.window = create_window("", SDL_WINDOW_HIDDEN)});
    const uint64_t frames = stats_of(loop).frames;
    assert_ok(floop_run_for(loop, 20 * PERIOD));
    assert_true(mouse.heard_outside_frames >= 8);
    assert_int_equal(stats_of(loop).frames, frames);
    end_stream(loop);
}

/* Every call is so slow that all motion after the first is merged wherever it may be. */
static void log_slowly(floop *loop, const SDL_Event *event, void *data)
{
    if (event->type == SDL_MOUSEMOTION)
        note("m%d", (int)event->motion.xrel);
    else if (event->type == SDL_FINGERMOTION)
        note("f%g,%g@%g", event->tfinger.dx, event->tfinger.dy, event->tfinger.x);
    else
        note("other");
    assert_ok(floop_advance(loop, 10));
}

/* Returns what is heard under overload of two of `a`, two of `b`, and two of `a`. */
static const char *heard_of(SDL_Event a, SDL_Event b)
{
    floop *loop = start();
    floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, log_slowly, NULL);
    push((SDL_Event){.type = SDL_MOUSEMOTION});
    SDL_Event events[] = {a, a, b, b, a, a};
    assert_int_equal(SDL_PeepEvents(events, COUNT_OF(events), SDL_ADDEVENT, 0, 0), 6);
    assert_ok(floop_run_for(loop, 1000));
    return take_log();
}

TEST(mouse_motion_is_not_merged_across_windows_devices_buttons_or_other_events)
{
    const SDL_Event plain = {.motion = {.type = SDL_MOUSEMOTION, .xrel = 1}};
    assert_string_equal(heard_of(plain, plain), "m0 m6");
    const SDL_Event others[] = {
        {.motion = {.type = SDL_MOUSEMOTION, .xrel = 5, .windowID = 7}},
        {.motion = {.type = SDL_MOUSEMOTION, .xrel = 5, .which = 7}},
        {.motion = {.type = SDL_MOUSEMOTION, .xrel = 5, .state = SDL_BUTTON_LMASK}},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_string_equal(heard_of(plain, others[i]), "m0 m2 m10 m2");
    const Uint32 kinds[] = {SDL_KEYDOWN, SDL_MOUSEBUTTONUP, SDL_MOUSEWHEEL, SDL_JOYAXISMOTION};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_string_equal(heard_of(plain, (SDL_Event){.type = kinds[i]}), "m0 m2 other other m2");
}

TEST(finger_motion_is_not_merged_across_fingers_devices_or_windows)
{
    const SDL_Event plain = {.tfinger = {.type = SDL_FINGERMOTION, .dx = 1, .dy = 2, .x = 3}};
    const SDL_Event further = {.tfinger = {.type = SDL_FINGERMOTION, .dx = 2, .x = 4}};
    assert_string_equal(heard_of(further, plain), "m0 f10,4@4");
    const SDL_Event others[] = {
        {.tfinger = {.type = SDL_FINGERMOTION, .dx = 5, .FINGER_ID = 7}},
        {.tfinger = {.type = SDL_FINGERMOTION, .dx = 5, .TOUCH_ID = 7}},
        {.tfinger = {.type = SDL_FINGERMOTION, .dx = 5, .windowID = 7}},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_string_equal(heard_of(plain, others[i]), "m0 f2,4@3 f10,0@0 f2,4@3");
    assert_string_equal(heard_of(plain, (SDL_Event){.type = SDL_MOUSEMOTION}),
                        "m0 f2,4@3 m0 f2,4@3");
}

#ifndef FOR_SDL3 /* Its motion is in floats. */
TEST(merged_motion_does_not_overflow)
{
    const SDL_Event leap = {.motion = {.type = SDL_MOUSEMOTION, .xrel = 1 << 30}};
    assert_string_equal(heard_of(leap, leap), "m0 m2147483647");
}
#endif

static void detach_after_merge(floop *loop, const SDL_Event *event, void *data)
{
    if (event->motion.xrel > 1)
        assert_ok(floop_sdl_detach(sdl));
}

TEST(event_that_ends_a_merge_stays_in_the_queue_for_the_program)
{
    loop = start_mouse(10);
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, detach_after_merge, NULL);
    move(5);
    push_key(SDLK_a, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(mouse.x, 5);
    assert_true(SDL_HasEvent(SDL_KEYDOWN));
}
