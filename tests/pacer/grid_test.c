/* The timer grid: no display, or one that has no vsync. */
#include "simulation.h"

static const double PERIOD = 1000.0 / 60;

static void assert_on_grid(struct summary run, double period)
{
    assert_int_equal(run.on_vsync, 0);
    assert_int_equal(run.missed, 0);
    assert_ms(run.least_delta, period);
    assert_ms(run.most_delta, period);
}

static void request_at(floop *loop, double ms)
{
    assert_ok(floop_advance(loop, ms - floop_now(loop)));
    floop_request_animation_frame(loop, log_frame, label("frame"));
}

static const floop_frame *run_frame(floop *loop)
{
    assert_ok(floop_run(loop));
    assert_log("frame");
    return floop_current_frame(loop);
}

TEST(first_frame_starts_at_once_with_a_delta_of_one_period)
{
    request_at(loop, 5);
    const floop_frame *frame = run_frame(loop);
    assert_ms(floop_now(loop), 5);
    assert_ms(frame->time, 5);
    assert_ms(frame->delta, PERIOD);
    assert_ms(frame->deadline, 5 + PERIOD);
    assert_int_equal(frame->paced_by, FLOOP_PACED_BY_TIMER);
}

TEST(request_within_the_period_waits_for_the_next_slot)
{
    request_at(loop, 0);
    run_frame(loop);
    request_at(loop, 3);
    assert_ms(run_frame(loop)->time, PERIOD);
    assert_ms(floop_now(loop), PERIOD);
}

TEST(request_in_a_slot_that_has_begun_runs_at_once_on_the_grid)
{
    request_at(loop, 0);
    run_frame(loop);
    request_at(loop, 30);
    const floop_frame *frame = run_frame(loop);
    assert_ms(floop_now(loop), 30);
    assert_ms(frame->time, PERIOD);
    assert_int_equal(frame->missed, 0);
}

TEST(grid_restarts_after_a_rest_of_two_periods)
{
    request_at(loop, 0);
    run_frame(loop);
    request_at(loop, 34);
    const floop_frame *frame = run_frame(loop);
    assert_ms(frame->time, 34);
    assert_ms(frame->delta, PERIOD);
    request_at(loop, 35);
    assert_ms(run_frame(loop)->time, 34 + PERIOD);
}

TEST(missed_counts_only_slots_that_passed_while_a_frame_was_requested)
{
    request_at(loop, 0);
    run_frame(loop);
    request_at(loop, 20);
    assert_ok(floop_advance(loop, 50));
    const floop_frame *frame = run_frame(loop);
    assert_ms(frame->time, 4 * PERIOD);
    assert_ms(frame->delta, 4 * PERIOD);
    assert_int_equal(frame->missed, 3);
}

TEST(display_that_never_blocks_runs_at_its_claimed_rate_without_drift)
{
    attach(loop, (struct display){.claimed_hz = 175, .draw = 1});
    const struct summary run = animate(loop, 3501);
    assert_on_grid(run, 1000.0 / 175);
    assert_ms(run.last.info.time, 20000);
    assert_ms(run.last.started, 20000);
}

TEST(display_that_claims_no_rate_runs_at_60_hz)
{
    attach(loop, (struct display){0});
    assert_on_grid(animate(loop, 100), PERIOD);
}

TEST(present_that_merely_takes_long_is_not_taken_for_vsync)
{
    const double overheads[] = {0.3, 1, 4, 10};
    for (size_t i = 0; i < COUNT_OF(overheads); i++) {
        loop = use_loop(&(floop_options){.virtual_time = true});
        attach(loop,
               (struct display){.overhead = overheads[i], .jitter = overheads[i] / 4, .draw = 2});
        assert_on_grid(animate(loop, 3000), PERIOD);
    }
}

TEST(searching_a_display_with_no_vsync_gets_ever_rarer)
{
    attach(loop, (struct display){.overhead = 3, .draw = 1});
    animate(loop, 1000);
    animate(loop, 3000);
    int moved = 0;
    for (int i = 0; i < 3000; i++)
        moved += frames[i].started < frames[i].info.time - 0.001;
    assert_in_range(moved, 1, 15);
}

TEST(display_known_to_have_no_vsync_is_not_searched)
{
    attach(loop, (struct display){.claimed_vsync = FLOOP_VSYNC_OFF, .overhead = 3, .draw = 1});
    animate(loop, 200);
    for (int i = 0; i < 200; i++)
        assert_ms(frames[i].started, i * PERIOD);
}

TEST(vsync_that_was_promised_and_never_blocks_falls_back_to_the_grid)
{
    attach(loop, (struct display){.claimed_vsync = FLOOP_VSYNC_ON, .draw = 1});
    animate(loop, 8);
    assert_on_grid(animate(loop, 50), PERIOD);
    assert_between(animate(loop, 3000).mean_delta, PERIOD * 0.99, PERIOD);
}

TEST(presents_that_take_17_and_3_ms_by_turns_keep_delta_steady)
{
    attach(loop, (struct display){.claimed_hz = 60, .overhead = 3, .every_other = 14, .draw = 1});
    assert_on_grid(animate(loop, 1000), PERIOD);
}

TEST(stall_of_two_seconds_gives_one_frame_and_no_burst)
{
    attach(loop, (struct display){.draw = 1});
    animate(loop, 10);
    assert_ok(floop_advance(loop, 2000));
    assert_int_equal(animate(loop, 1).missed, 119);
    assert_on_grid(animate(loop, 10), PERIOD);
    assert_between(frames[9].started - frames[0].started, 9 * PERIOD - 0.001, 9 * PERIOD + 0.001);
}
