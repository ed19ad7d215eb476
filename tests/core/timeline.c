/* When the timers of a time line run. */
#include "helpers.h"

static void pause_line(floop *loop, void *line)
{
    assert_ok(floop_timeline_pause(line));
}

static void resume_line(floop *loop, void *line)
{
    assert_ok(floop_timeline_resume(line));
}

static void halve_rate(floop *loop, void *line)
{
    assert_ok(floop_timeline_set_rate(line, floop_timeline_rate(line) / 2));
}

static void log_line_time(floop *loop, void *line)
{
    note("%g@%g", floop_timeline_now(line), floop_now(loop));
}

TEST(line_starts_from_zero_and_follows_its_rate_and_pauses)
{
    assert_ok(floop_advance(loop, 70));
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_advance(loop, 10));
    assert_ms(floop_timeline_now(line), 10);
    assert_ok(floop_timeline_set_rate(line, 3));
    assert_ok(floop_advance(loop, 10));
    assert_ms(floop_timeline_now(line), 40);

    pause_line(loop, line);
    pause_line(loop, line);
    assert_ok(floop_timeline_set_rate(line, 0.5));
    assert_ok(floop_advance(loop, 10));
    assert_true(floop_timeline_paused(line));
    assert_ms(floop_timeline_rate(line), 0.5);
    assert_ms(floop_timeline_now(line), 40);

    resume_line(loop, line);
    assert_ok(floop_advance(loop, 10));
    assert_false(floop_timeline_paused(line));
    assert_ms(floop_timeline_now(line), 45);
}

static floop_result sleep_on(floop *loop, void *line)
{
    note("slept%s", describe(floop_await(floop_timeline_sleep(line, 20, NULL))));
    log_line_time(loop, line);
    return floop_nothing();
}

TEST(each_kind_of_wait_counts_in_the_lines_time)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_timeline_set_rate(line, 0.25));
    floop_timeline_set_timeout(line, log_time, 10, label("timeout"));
    floop_async(loop, sleep_on, line);
    floop_signal *timeout = floop_timeline_signal_timeout(line, 35);
    floop_bind(loop, floop_timeline_set_interval(line, log_time, 15, label("beat")), timeout);
    log_outcome(floop_sleep(loop, 1000, timeout), "long");
    floop_set_timeout(loop, log_time, 50, label("real"));
    assert_ok(floop_run(loop));
    assert_log("timeout@40 real@50 beat@60 slept=nothing 20@80 beat@120 long!ETIMEDOUT");
    assert_ms(floop_now(loop), 140);
}

TEST(ties_go_by_creation_across_pauses_rates_and_clocks)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, log_time, 30, label("a"));
    floop_set_timeout(loop, log_time, 120, label("b"));
    assert_ok(floop_advance(loop, 10));
    pause_line(loop, line);
    floop_timeline_set_timeout(line, log_time, 20, label("c"));
    assert_ok(floop_advance(loop, 100));
    assert_ok(floop_timeline_set_rate(line, 2));
    resume_line(loop, line);
    floop_timeline_set_timeout(line, log_time, 20, label("d"));
    floop_timeline_set_timeout(line, log_time, 19, label("first"));
    assert_ok(floop_run(loop));
    assert_log("first@119.5 a@120 b@120 c@120 d@120");
}

TEST(pause_from_a_callback_holds_back_timers_that_are_already_due)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, pause_line, 10, line);
    floop_timeline_set_timeout(line, log_time, 10, label("tied"));
    floop_timeline_set_timeout(line, log_time, 15, label("overdue"));
    floop_timeline_set_timeout(line, log_time, 30, label("later"));
    floop_set_timeout(loop, resume_line, 100, line);
    assert_ok(floop_advance(loop, 20));
    assert_ok(floop_run(loop));
    assert_log("tied@100 overdue@100 later@110");
    assert_int_equal(stats_of(loop).tasks, 5);
}

TEST(change_of_rate_from_a_callback_keeps_due_timers_due)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, halve_rate, 10, line);
    floop_timeline_set_timeout(line, log_time, 10, label("tied"));
    floop_timeline_set_timeout(line, log_time, 20, label("later"));
    assert_ok(floop_run(loop));
    assert_log("tied@10 later@30");
}

TEST(overdue_timers_keep_their_place_among_others_across_a_change_and_a_pause)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, log_name, 10, label("10"));
    floop_set_timeout(loop, log_name, 15, label("15"));
    floop_timeline_set_timeout(line, log_name, 25, label("30"));
    floop_set_timeout(loop, log_name, 29, label("29"));
    floop_set_timeout(loop, log_name, 31, label("31"));
    assert_ok(floop_advance(loop, 20));
    halve_rate(loop, line);
    assert_ok(floop_advance(loop, 20));
    pause_line(loop, line);
    assert_ok(floop_advance(loop, 20));
    resume_line(loop, line);
    assert_ok(floop_run(loop));
    assert_log("10 15 29 30 31");
}

TEST(timer_that_is_set_in_a_pause_is_not_due_before_it_was_set)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_timeline *line = new_timeline(loop);
    pause_line(loop, line);
    assert_ok(floop_advance(loop, 20));
    floop_set_timeout(loop, log_name, 0, label("first"));
    floop_timeline_set_timeout(line, log_name, 0, label("second"));
    resume_line(loop, line);
    assert_ok(floop_run(loop));
    assert_log("first second");
}

/* It overruns its period, and changes the rate more often than a line remembers. */
static void ramp_in_a_slow_frame(floop *loop, const floop_frame *frame, void *line)
{
    assert_ok(floop_advance(loop, 10));
    for (int i = 0; i < 20; i++) {
        assert_ok(floop_timeline_set_rate(line, floop_timeline_rate(line) * 0.999));
        assert_ok(floop_advance(loop, 1));
    }
    floop_request_animation_frame(loop, ramp_in_a_slow_frame, line);
}

static void work_until_the_next_frame(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 20));
}

TEST(changes_of_rate_under_overload_do_not_starve_the_line)
{
    floop_timeline *line = new_timeline(loop);
    floop_set_interval(loop, work_until_the_next_frame, 4, NULL);
    floop_request_animation_frame(loop, ramp_in_a_slow_frame, line);
    floop_timeline_set_timeout(line, log_name, 50, label("first"));
    floop_timeline_set_timeout(line, log_name, 51, label("second"));
    assert_ok(floop_run_for(loop, 500));
    assert_log("first second");
}

TEST(timer_that_was_about_to_run_is_not_early_on_a_slowed_line)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, halve_rate, 10, line);
    floop_timeline_set_timeout(line, do_nothing, 10.0001, NULL);
    assert_ok(floop_run(loop));
    assert_between(floop_now(loop), 10.0002, 10.0002);
}

TEST(interval_keeps_its_grid_and_skips_missed_beats)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_interval(line, log_line_time, 10, line);
    floop_set_timeout(loop, halve_rate, 15, line);
    floop_set_timeout(loop, pause_line, 30, line);
    floop_set_timeout(loop, resume_line, 100, line);
    assert_ok(floop_run_for(loop, 115));
    assert_ok(floop_advance(loop, 70));
    assert_ok(floop_run_for(loop, 30));
    assert_log("10@10 20@25 30@115 65@185 70@195 80@215");
}

struct metronome {
    floop_timeline *line;
    int beats;
};

static void beat_and_change_rate(floop *loop, void *data)
{
    struct metronome *metronome = data;
    metronome->beats++;
    assert_ms(floop_timeline_now(metronome->line), 7.0 * metronome->beats);
    assert_ok(floop_timeline_set_rate(metronome->line, 0.013 + metronome->beats % 17 / 3.0));
    if (metronome->beats == 20000)
        floop_timeline_pause(metronome->line);
}

TEST(interval_does_not_drift_under_awkward_rates)
{
    struct metronome metronome = {new_timeline(loop), 0};
    floop_timeline_set_interval(metronome.line, beat_and_change_rate, 7, &metronome);
    assert_ok(floop_run(loop));
    assert_int_equal(metronome.beats, 20000);
}

TEST(clamp_counts_in_the_lines_time_and_spares_timeout_signals)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_timeline_set_rate(line, 2));
    floop_timeline_set_timeout(line, log_time, NAN, label("nan"));
    floop_timeline_set_timeout(line, log_time, -5, label("negative"));
    floop_on_abort(floop_timeline_signal_timeout(line, 1), log_time, label("signal"));
    log_outcome(floop_timeline_sleep(line, 0, NULL), "sleep");
    assert_ok(floop_run(loop));
    assert_log("signal@0.5 nan@2 negative@2 sleep=nothing");
}

TEST(nested_clamp_counts_an_intervals_repeats)
{
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    floop_timeline *line = new_timeline(loop);
    halve_rate(loop, line);
    floop_timeline_set_interval(line, log_line_time, 1, line);
    assert_ok(floop_run_for(loop, 28));
    assert_log("1@2 2@4 3@6 4@8 5@10 6@12 10@20 14@28");
}

TEST(interval_of_zero_runs_once_a_turn_and_starves_no_other)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_interval(line, log_name, 0, label("a"));
    floop_timeline_set_interval(line, log_name, 0, label("b"));
    for (int turn = 0; turn < 3; turn++) {
        floop_set_immediate(loop, stop_loop, NULL);
        assert_ok(floop_run(loop));
        assert_log("a b");
    }
}

static void assert_stands_still(floop *loop)
{
    assert_false(floop_is_alive(loop));
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);
    assert_ok(floop_dispatch(loop, 1));
    assert_true(floop_timeout(loop) < 0);
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 0);
}

TEST(line_that_stands_still_makes_no_wake_up_and_keeps_nothing_alive)
{
    floop_timeline *line = new_timeline(loop);
    floop_timeline_set_timeout(line, log_time, 10, label("before"));
    pause_line(loop, line);
    floop_timeline_set_timeout(line, log_time, 5, label("during"));
    assert_stands_still(loop);
    assert_int_equal(stats_of(loop).queued_timers, 2);

    assert_ok(floop_timeline_set_rate(line, 0));
    resume_line(loop, line);
    assert_stands_still(loop);

    assert_ok(floop_timeline_set_rate(line, 1));
    assert_ms(floop_timeout(loop), 5);
    assert_ok(floop_run(loop));
    assert_log("during@5 before@10");
}

TEST(keep_alive_holds_across_a_pause)
{
    floop_timeline *line = new_timeline(loop);
    const floop_id first = floop_timeline_set_timeout(line, log_name, 10, label("first"));
    const floop_id second = floop_timeline_set_timeout(line, log_name, 20, label("second"));
    const floop_id third = floop_timeline_set_timeout(line, log_name, 30, label("third"));
    assert_ok(floop_keep_alive(loop, first, false));
    pause_line(loop, line);
    assert_ok(floop_keep_alive(loop, first, true));
    assert_ok(floop_keep_alive(loop, second, false));
    assert_true(floop_cancel(loop, third));
    assert_stands_still(loop);
    resume_line(loop, line);
    assert_ok(floop_run(loop));
    assert_log("first");
}

TEST(huge_delay_saturates_at_any_rate)
{
    const double rates[] = {1e-300, 0.1, 1, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        loop = use_clamp(FLOOP_CLAMP_ALWAYS);
        floop_timeline *line = new_timeline(loop);
        assert_ok(floop_timeline_set_rate(line, rates[i]));
        floop_timeline_set_timeout(line, log_name, INFINITY, label("end"));
        assert_ok(floop_run_for(loop, 1e9));
        assert_log("");
        assert_ok(floop_run(loop));
        assert_log("end");
    }
}

TEST(interval_on_a_line_whose_time_has_run_out_does_not_spin)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_timeline_set_rate(line, 1000));
    floop_timeline_set_interval(line, log_name, 10, label("beat"));
    assert_ok(floop_advance(loop, 1e11));
    assert_ok(floop_run_for(loop, 1000));
    assert_log("beat");
}

static void schedule_in_idle(floop *loop, const floop_idle *idle, void *line)
{
    floop_timeline_set_timeout(line, do_nothing, 20, NULL);
    note("%g", idle->deadline);
    resume_line(loop, line);
    note("%g", idle->deadline);
    assert_ok(floop_timeline_set_rate(line, 2));
    note("%g", idle->deadline);
    floop_timeline_set_timeout(line, do_nothing, 8, NULL);
    note("%g", idle->deadline);
}

TEST(idle_deadline_follows_the_lines_first_timer)
{
    floop_timeline *line = new_timeline(loop);
    pause_line(loop, line);
    floop_request_idle_callback(loop, schedule_in_idle, 0, line);
    assert_ok(floop_run(loop));
    assert_log("50 20 10 4");
}
