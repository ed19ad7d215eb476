/* Displays that report their vsyncs, and ones whose reports stop or are false. */
#include <math.h>

#include "simulation.h"

enum {
    SETTLE_FRAMES = 100
};

static const floop_vsync_events KINDS[] = {FLOOP_VSYNC_EVENTS_CLOCK, FLOOP_VSYNC_EVENTS_READY};

static struct display reporting(floop_vsync_events kind, double hz)
{
    return (struct display){.claimed_hz = 60,
                            .claimed_vsync = FLOOP_VSYNC_ON,
                            .hz = hz,
                            .queue = 1,
                            .draw = 1,
                            .events = kind};
}

static floop *settled_loop(struct display model)
{
    floop *loop = fresh_loop(model);
    animate(loop, SETTLE_FRAMES);
    return loop;
}

static struct summary assert_paced(floop *loop, int by_events)
{
    const struct summary run = animate(loop, 100);
    assert_int_equal(run.on_vsync, 100);
    assert_int_equal(run.by_events, by_events);
    assert_int_equal(run.dropped, 0);
    assert_int_equal(run.missed, 0);
    assert_between(run.mean_delta * display.hz, 999, 1001);
    return run;
}

static void assert_paced_by_events(floop *loop)
{
    const struct summary run = assert_paced(loop, 100);
    assert_ms(run.mean_wait, 0);
    assert_between(run.mean_latency, display.draw, display.draw + 2.01);
}

TEST(frames_start_late_and_presents_do_not_wait_whatever_rate_is_claimed)
{
    const double rates[] = {50, 60, 75, 144, 240};
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        for (size_t r = 0; r < COUNT_OF(rates); r++)
            assert_paced_by_events(settled_loop(reporting(KINDS[k], rates[r])));
    }
}

TEST(a_change_of_rate_is_followed)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        display.hz = 90;
        animate(loop, 3 * SETTLE_FRAMES);
        assert_paced_by_events(loop);
    }
}

TEST(a_clock_that_creeps_ahead_and_catches_up_gives_its_true_rate)
{
    struct display model = reporting(FLOOP_VSYNC_EVENTS_CLOCK, 144);
    model.event_creep = 0.6;
    assert_between(assert_paced(settled_loop(model), 100).last.info.period, 6.93, 6.96);
}

TEST(one_slow_frame_misses_once_and_leaves_no_queue)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        display.draw = 10;
        animate(loop, 1);
        display.draw = 1;
        assert_int_equal(animate(loop, 20).missed, 1);
        assert_paced_by_events(loop);
    }
}

TEST(a_heavier_scene_costs_one_frame)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        display.draw = 10;
        assert_int_equal(animate(loop, 100).missed, 1);
    }
}

TEST(the_queue_that_slow_frames_built_drains_when_they_are_over)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        display.draw = 20;
        animate(loop, 50);
        display.draw = 1;
        animate(loop, 1200);
        assert_paced_by_events(loop);
    }
}

TEST(a_compositor_that_takes_frames_in_early_gets_them_earlier)
{
    struct display model = reporting(FLOOP_VSYNC_EVENTS_READY, 60);
    model.gpu = 7;
    loop = settled_loop(model);
    animate(loop, SETTLE_FRAMES);
    assert_in_range(animate(loop, 2000).dropped, 0, 4);
}

TEST(a_request_after_a_rest_starts_at_once)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        rest(loop, 1005);
        const double requested = floop_now(loop);
        const struct summary run = animate(loop, 20);
        assert_ms(frames[0].started, requested);
        assert_int_equal(run.missed, 0);
        assert_paced_by_events(loop);
    }
}

TEST(events_that_never_come_leave_the_presents_to_pace)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        struct display model = reporting(KINDS[k], 75);
        model.silent = true;
        assert_paced(settled_loop(model), 0);
    }
}

TEST(events_that_stop_are_done_without_until_they_are_back)
{
    for (size_t k = 0; k < COUNT_OF(KINDS); k++) {
        loop = settled_loop(reporting(KINDS[k], 60));
        display.silent = true;
        assert_in_range(animate(loop, SETTLE_FRAMES).dropped, 0, 6);
        assert_paced(loop, 0);
        display.silent = false;
        animate(loop, 2 * SETTLE_FRAMES);
        assert_paced_by_events(loop);
    }
}

TEST(a_clock_of_another_machine_is_ignored)
{
    const double shifts[] = {-1e7, 1e7};
    for (size_t s = 0; s < COUNT_OF(shifts); s++) {
        struct display model = reporting(FLOOP_VSYNC_EVENTS_CLOCK, 75);
        model.event_shift = shifts[s];
        assert_paced(settled_loop(model), 0);
    }
}

TEST(a_clock_of_another_screen_costs_few_frames)
{
    const double rates[] = {1, 30, 100, 144, 5000};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        struct display model = reporting(FLOOP_VSYNC_EVENTS_CLOCK, 60);
        model.event_hz = rates[r];
        const struct summary run = animate(settled_loop(model), 4000);
        assert_in_range(run.dropped, 0, 40);
        assert_in_range(run.by_events, 0, 400);
    }
}

static bool show_at_once(floop *loop, void *self)
{
    return floop_report_vsync(loop, floop_now(loop), floop_current_frame(loop)->number) == 0;
}

static void count_frames(floop *loop, const floop_frame *frame, void *data)
{
    assert_ok(floop_advance(loop, 1));
    floop_request_animation_frame(loop, count_frames, NULL);
}

TEST(a_compositor_that_is_always_ready_does_not_make_frames_race)
{
    assert_ok(floop_set_display(
        loop,
        &(floop_display){.present = show_at_once, .hz = 60, .events = FLOOP_VSYNC_EVENTS_READY}));
    floop_request_animation_frame(loop, count_frames, NULL);
    assert_ok(floop_run_for(loop, 20000));
    assert_in_range(floop_current_frame(loop)->number, 1190, 1300);
}

TEST(reports_need_a_display_with_events_and_a_time)
{
    assert_fails(floop_report_vsync(loop, 0, 1), FLOOP_EINVAL, "no display with `events`");
    floop_display bad = {.present = show_at_once, .events = FLOOP_VSYNC_EVENTS_READY + 1};
    assert_fails(floop_set_display(loop, &bad), FLOOP_EINVAL, "3 is no floop_vsync_events");
    attach(loop, reporting(FLOOP_VSYNC_EVENTS_CLOCK, 60));
    assert_fails(floop_report_vsync(loop, NAN, 1), FLOOP_EINVAL, "is not a time");
    assert_fails(floop_report_vsync(loop, INFINITY, 1), FLOOP_EINVAL, "is not a time");
}
