/* The loop with a simulated display, attached through floop_set_display. */
#include "helpers.h"

enum {
    SETTLING_MS = 1000
};

struct screen {
    double period; /* 0 if its present never blocks */
    bool skips;
    int presents;
    int repeats; /* vsyncs between presents that showed nothing new */
    double last_vsync;
};

static bool present(floop *loop, void *self)
{
    struct screen *screen = self;
    screen->presents++;
    if (screen->skips || screen->period == 0)
        return !screen->skips;
    const double vsync = (floor(floop_now(loop) / screen->period + 1e-6) + 1) * screen->period;
    assert_ok(floop_advance(loop, vsync - floop_now(loop)));
    screen->repeats += (int)lround((vsync - screen->last_vsync) / screen->period) - 1;
    screen->last_vsync = vsync;
    return true;
}

static void attach(floop *loop, struct screen *screen, double hz, bool hidden)
{
    const floop_display display = {.present = present, .self = screen, .hz = hz, .hidden = hidden};
    assert_ok(floop_set_display(loop, &display));
}

static void animate(floop *loop, const floop_frame *frame, void *data)
{
    assert_ok(floop_advance(loop, 2));
    floop_request_animation_frame(loop, animate, NULL);
}

static void settle(floop *loop, struct screen *screen)
{
    assert_ok(floop_run_for(loop, SETTLING_MS));
    screen->presents = 0;
    screen->repeats = 0;
}

static void start_animation(floop *loop, struct screen *screen, double hz)
{
    attach(loop, screen, hz, false);
    floop_request_animation_frame(loop, animate, NULL);
    settle(loop, screen);
}

static bool log_present(floop *loop, void *self)
{
    note("present");
    return floop_advance(loop, 3) == 0;
}

static void draw_other_windows(floop *loop, void *self)
{
    do_work(loop, &(struct work){"others", 1});
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    do_work(loop, &(struct work){"draw", 4});
    log_from_microtask(loop, label("microtask"));
}

TEST(frame_ends_with_the_present_and_both_parts_are_timed)
{
    const floop_display display = {.present = log_present, .before_present = draw_other_windows};
    assert_ok(floop_set_display(loop, &display));
    floop_request_animation_frame(loop, draw, NULL);
    post(loop, "task", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    assert_ok(floop_run(loop));
    assert_log("draw microtask others present task");
    assert_ms(stats_of(loop).frame_ms, 5);
    assert_ms(stats_of(loop).present_ms, 3);

    assert_ok(floop_set_display(loop, NULL));
    floop_request_animation_frame(loop, draw, NULL);
    assert_ok(floop_run(loop));
    assert_log("draw microtask");
}

TEST(frames_lock_to_the_real_period_of_a_display_that_blocks)
{
    struct screen screen = {.period = 1000 / 59.94};
    start_animation(loop, &screen, 59);
    assert_ok(floop_run_for(loop, 10000));
    const floop_frame *frame = floop_current_frame(loop);
    assert_int_equal(frame->paced_by, FLOOP_PACED_BY_VSYNC);
    assert_between(frame->period, screen.period - 0.005, screen.period + 0.005);
    assert_between(frame->delta, screen.period - 0.05, screen.period + 0.05);
    assert_int_equal(screen.repeats, 0);
}

TEST(display_that_never_blocks_gets_a_timer_grid_at_its_rate)
{
    struct screen screen = {0};
    start_animation(loop, &screen, 100);
    assert_ok(floop_run_for(loop, 1000));
    assert_in_range(screen.presents, 99, 101);
    assert_int_equal(floop_current_frame(loop)->paced_by, FLOOP_PACED_BY_TIMER);
}

TEST(frame_hz_option_outranks_the_rate_of_a_display_that_never_blocks)
{
    struct screen screen = {0};
    loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = 20});
    start_animation(loop, &screen, 100);
    assert_ms(floop_current_frame(loop)->period, 50);
}

TEST(skipped_presents_do_not_make_frames_spin)
{
    struct screen screen = {.period = PERIOD};
    start_animation(loop, &screen, 60);
    screen.skips = true;
    assert_ok(floop_run_for(loop, 1000));
    assert_in_range(screen.presents, 59, 61);
}

TEST(pacer_locks_anew_on_another_display)
{
    struct screen slow = {.period = PERIOD};
    struct screen fast = {.period = 1000.0 / 144};
    start_animation(loop, &slow, 60);
    attach(loop, &fast, 144, false);
    settle(loop, &fast);
    assert_ok(floop_run_for(loop, 1000));
    assert_in_range(fast.presents, 143, 145);
    assert_int_equal(slow.presents, 0);
}

TEST(hidden_display_gets_no_frames_while_timers_go_on)
{
    int beats = 0;
    struct screen screen = {.period = PERIOD};
    start_animation(loop, &screen, 60);
    attach(loop, &screen, 60, true);
    floop_set_interval(loop, count_call, 100, &beats);
    assert_ok(floop_run_for(loop, 1000));
    assert_int_equal(screen.presents, 0);
    assert_int_equal(beats, 10);

    attach(loop, &screen, 60, false);
    assert_ok(floop_run_for(loop, 0));
    assert_int_equal(screen.presents, 1);
    assert_int_equal(floop_current_frame(loop)->missed, 0);
    assert_between(floop_current_frame(loop)->delta, PERIOD - 0.05, PERIOD + 0.05);
}

struct load {
    double task_ms;
    double total_ms;
};

static void keep_busy(floop *loop, void *data)
{
    struct load *load = data;
    assert_ok(floop_advance(loop, load->task_ms));
    load->total_ms += load->task_ms;
    floop_post_task(loop, keep_busy, NULL, load);
}

static double share_left_to_tasks(floop *loop, double task_ms)
{
    struct screen screen = {.period = PERIOD};
    struct load load = {.task_ms = task_ms};
    floop_post_task(loop, keep_busy, NULL, &load);
    start_animation(loop, &screen, 60);
    load.total_ms = 0;
    assert_ok(floop_run_for(loop, 5000));
    assert_int_equal(screen.repeats, 0);
    return load.total_ms / 5000;
}

TEST(endless_short_tasks_get_most_of_the_time_and_cost_no_frame)
{
    assert_between(share_left_to_tasks(loop, 1), 0.75, 1);
}

TEST(task_that_is_too_long_for_the_time_left_is_held_back)
{
    assert_between(share_left_to_tasks(loop, 6), 0.35, 1);
}

TEST(tasks_longer_than_a_period_are_not_held_back_for_ever)
{
    struct screen screen = {.period = PERIOD};
    struct load load = {.task_ms = 40};
    floop_post_task(loop, keep_busy, NULL, &load);
    start_animation(loop, &screen, 60);
    assert_ok(floop_run_for(loop, 1000));
    assert_between(load.total_ms, 1000, 2100);
    assert_true(screen.presents >= 15);
}

static void check_lateness(floop *loop, void *data)
{
    double *due = data;
    assert_between(floop_now(loop) - *due, -0.001, floop_now(loop) > SETTLING_MS ? 6 : 100);
    *due = floop_now(loop) + 5;
    floop_set_timeout(loop, check_lateness, 5, due);
}

TEST(timers_are_served_between_frames_not_behind_the_present)
{
    double due = 0;
    struct screen screen = {.period = PERIOD};
    check_lateness(loop, &due);
    start_animation(loop, &screen, 60);
    assert_ok(floop_run_for(loop, 2000));
    assert_int_equal(screen.repeats, 0);
}

struct lane {
    int updates;
    int skipped;
    int doubled;
};

static void judge(struct lane *lane)
{
    lane->skipped += lane->updates == 0;
    lane->doubled += lane->updates > 1;
    lane->updates = 0;
}

struct race {
    struct screen screen;
    struct lane on_timeouts;
    struct lane on_frames;
};

static bool present_and_judge(floop *loop, void *self)
{
    struct race *race = self;
    judge(&race->on_timeouts);
    judge(&race->on_frames);
    return present(loop, &race->screen);
}

static void update_on_timeouts(floop *loop, void *data)
{
    struct lane *lane = data;
    lane->updates++;
    floop_set_timeout(loop, update_on_timeouts, 10, lane);
}

static void update_on_frames(floop *loop, const floop_frame *frame, void *data)
{
    struct lane *lane = data;
    lane->updates++;
    floop_request_animation_frame(loop, update_on_frames, lane);
}

static void uneven_load(floop *loop, void *seed)
{
    assert_ok(floop_advance(loop, rand_r(seed) % 24));
    floop_set_timeout(loop, uneven_load, rand_r(seed) % 40, seed);
}

TEST(under_load_frame_requests_update_once_a_frame_and_timeouts_skip_and_double)
{
    struct race race = {.screen.period = PERIOD};
    floop_set_display(loop, &(floop_display){.present = present_and_judge, .self = &race});
    update_on_timeouts(loop, &race.on_timeouts);
    floop_request_animation_frame(loop, update_on_frames, &race.on_frames);
    uneven_load(loop, &(unsigned){1});
    assert_ok(floop_run_for(loop, 30000));
    assert_int_equal(race.on_frames.skipped + race.on_frames.doubled, 0);
    assert_in_range(race.on_timeouts.skipped, 1, race.screen.presents);
    assert_in_range(race.on_timeouts.doubled, 1, race.screen.presents);
}

TEST(bad_display_is_refused)
{
    assert_fails(floop_set_display(loop, &(floop_display){.hz = 60}), FLOOP_EINVAL, "present");
    assert_fails(floop_set_display(loop, &(floop_display){.present = present, .reserved[0] = loop}),
                 FLOOP_EINVAL, "reserved");
    assert_fails(floop_set_display(loop, &(floop_display){.present = present, .hz = NAN}),
                 FLOOP_EINVAL, "hz");
}
