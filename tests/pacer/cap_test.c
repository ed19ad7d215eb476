/* floop_set_frame_rate, and a frame's `elapsed`. */
#include <math.h>

#include <frameloop/embed.h>

#include "simulation.h"

static void assert_steady(floop *loop, double delta)
{
    const struct summary run = animate(loop, 100);
    assert_between(run.least_delta, delta - 0.01, delta + 0.01);
    assert_between(run.most_delta, delta - 0.01, delta + 0.01);
    assert_int_equal(run.missed, 0);
}

TEST(a_cap_takes_every_nth_vsync_for_a_rate_at_most_2_percent_over)
{
    const struct {
        double hz, cap;
        int nth;
    } cases[] = {{60, 30, 2},  {60, 29.5, 2}, {60, 29, 3},  {60, 59, 1},
                 {60, 58, 2},  {60, 500, 1},  {144, 30, 5}, {144, 60, 3},
                 {144, 72, 2}, {240, 24, 10}, {61, 60, 1},  {60, 1, 59}};
    for (int events = FLOOP_VSYNC_EVENTS_NONE; events <= FLOOP_VSYNC_EVENTS_READY; events++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            loop = fresh_loop((struct display){.claimed_hz = cases[i].hz,
                                               .claimed_vsync = FLOOP_VSYNC_ON,
                                               .hz = cases[i].hz,
                                               .queue = events != FLOOP_VSYNC_EVENTS_NONE || i % 2,
                                               .draw = 1,
                                               .events = events});
            assert_ok(floop_set_frame_rate(loop, cases[i].cap));
            animate(loop, 100);
            assert_steady(loop, cases[i].nth * 1000 / cases[i].hz);
            for (int f = 1; f < 100; f++)
                assert_int_equal(frames[f].vsync - frames[f - 1].vsync, cases[i].nth);
            assert_between(frames[99].info.period * cases[i].hz, 999, 1001);
        }
    }
}

TEST(the_cap_changes_from_the_next_frame_on_and_misses_nothing)
{
    attach(loop, (struct display){.claimed_hz = 120, .hz = 120, .draw = 1});
    animate(loop, 30);
    const double caps[] = {30, 60, 0, 20, INFINITY};
    const int nth[] = {4, 2, 1, 6, 1};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        assert_ok(floop_set_frame_rate(loop, caps[i]));
        assert_steady(loop, nth[i] * 1000.0 / 120);
    }
}

TEST(drawing_may_take_all_the_time_that_the_cap_leaves)
{
    for (int events = FLOOP_VSYNC_EVENTS_NONE; events <= FLOOP_VSYNC_EVENTS_READY; events++) {
        loop = fresh_loop((struct display){.claimed_hz = 60,
                                           .claimed_vsync = FLOOP_VSYNC_ON,
                                           .hz = 60,
                                           .queue = events != FLOOP_VSYNC_EVENTS_NONE,
                                           .draw = 25,
                                           .events = events});
        assert_ok(floop_set_frame_rate(loop, 30));
        animate(loop, 100);
        assert_steady(loop, 1000.0 / 30);
    }
}

TEST(a_compositor_that_is_slow_at_first_does_not_hold_a_capped_rate_down)
{
    attach(
        loop,
        (struct display){
            .claimed_hz = 60, .hz = 38, .queue = 1, .draw = 1, .events = FLOOP_VSYNC_EVENTS_READY});
    assert_ok(floop_set_frame_rate(loop, 30));
    animate(loop, 30);
    display.hz = 60;
    animate(loop, 30);
    assert_between(animate(loop, 100).mean_delta, 33, 33.7);
}

TEST(with_no_vsync_the_cap_is_the_rate)
{
    const double caps[] = {0.5, 25, 45, 200};
    attach(loop, (struct display){.claimed_hz = 60, .draw = 1});
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        assert_ok(floop_set_frame_rate(loop, caps[i]));
        animate(loop, 1);
        assert_steady(loop, 1000 / caps[i]);
    }
}

TEST(a_capped_frame_that_is_too_slow_counts_frames_as_missed_not_vsyncs)
{
    attach(loop, (struct display){.claimed_hz = 120, .hz = 120, .draw = 1});
    animate(loop, 30);
    assert_ok(floop_set_frame_rate(loop, 30));
    animate(loop, 5);
    display.draw = 60;
    animate(loop, 1);
    display.draw = 1;
    assert_int_equal(animate(loop, 5).missed, 1);
}

static void toil(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 0.1));
    *(double *)data += 0.1;
    floop_post_task(loop, toil, NULL, data);
}

TEST(uncapped_frames_run_back_to_back_and_leave_tasks_a_quarter)
{
    static double task_ms;
    attach(loop, (struct display){.claimed_hz = 60, .draw = 3});
    assert_ok(floop_set_frame_rate(loop, INFINITY));
    animate(loop, 2);
    assert_between(animate(loop, 100).mean_delta, 2.99, 3.01);

    floop_post_task(loop, toil, NULL, &task_ms);
    const double began = floop_now(loop);
    assert_int_equal(animate(loop, 100).missed, 0);
    assert_between(task_ms / (floop_now(loop) - began), 0.24, 0.27);
}

TEST(uncapped_frames_outrun_the_events_of_a_display_with_vsync_off)
{
    attach(loop, (struct display){.claimed_vsync = FLOOP_VSYNC_OFF,
                                  .event_hz = 60,
                                  .draw = 2,
                                  .events = FLOOP_VSYNC_EVENTS_CLOCK});
    animate(loop, 50);
    assert_ok(floop_set_frame_rate(loop, INFINITY));
    animate(loop, 2);
    assert_between(animate(loop, 100).mean_delta, 1.99, 2.01);
    assert_ok(floop_set_frame_rate(loop, 0));
    animate(loop, 50);
    assert_int_equal(animate(loop, 100).by_events, 100);
}

static void note_delta(floop *loop, const floop_frame *frame, void *data)
{
    note("%g+%g!%u", frame->time, frame->delta, frame->missed);
    floop_request_animation_frame(loop, note_delta, NULL);
}

TEST(a_hosts_ticks_are_skipped_and_the_host_is_asked_again)
{
    static int asked;
    assert_ok(floop_set_frame_clock(loop, count_call, &asked));
    assert_ok(floop_set_frame_rate(loop, 34));
    floop_request_animation_frame(loop, note_delta, NULL);
    for (int tick = 1; tick <= 7; tick++) {
        assert_int_equal(asked, tick);
        assert_ok(floop_advance(loop, 10));
        assert_ok(floop_frame_tick(loop, tick * 10, 10));
    }
    assert_log("10+30!0 40+30!0 70+30!0");
}

TEST(a_cap_holds_for_a_host_that_does_not_tell_its_period)
{
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    assert_ok(floop_set_frame_rate(loop, 60));
    floop_request_animation_frame(loop, note_delta, NULL);
    for (int tick = 1; tick <= 7; tick++) {
        assert_ok(floop_advance(loop, 7));
        assert_ok(floop_frame_tick(loop, -1, 0));
    }
    assert_log("7+16.6667!0 28+21!0 49+21!0");
}

static bool show_nothing(floop *loop, void *self)
{
    return false;
}

static void request_again(floop *loop, const floop_frame *frame, void *data)
{
    floop_request_animation_frame(loop, request_again, NULL);
}

TEST(a_cap_holds_on_a_compositor_that_is_given_no_frames)
{
    assert_ok(floop_set_display(
        loop,
        &(floop_display){.present = show_nothing, .hz = 60, .events = FLOOP_VSYNC_EVENTS_READY}));
    assert_ok(floop_set_frame_rate(loop, 30));
    floop_request_animation_frame(loop, request_again, NULL);
    assert_ok(floop_run_for(loop, 990));
    assert_int_equal(floop_current_frame(loop)->number, 30);
}

TEST(elapsed_counts_a_rest_and_delta_does_not)
{
    attach(loop, (struct display){.claimed_hz = 50});
    animate(loop, 3);
    assert_ms(frames[0].info.elapsed, 20);
    assert_ms(frames[2].info.elapsed, 20);
    rest(loop, 500);
    animate(loop, 1);
    assert_ms(frames[0].info.delta, 20);
    assert_ms(frames[0].info.elapsed, 500);
}

TEST(a_rate_out_of_range_is_refused_and_changes_nothing)
{
    attach(loop, (struct display){.claimed_hz = 60});
    assert_ok(floop_set_frame_rate(loop, 25));
    const double bad[] = {-1, 0.05, 10001, NAN, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_fails(floop_set_frame_rate(loop, bad[i]), FLOOP_EINVAL, "most_hz must be");
    assert_steady(loop, 40);
}
