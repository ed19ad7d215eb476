/* Locking to displays that have a vsync, and keeping the lock. */
#include "simulation.h"

enum {
    LOCK_FRAMES = 20
};

/* Every vsync gets a frame, delta is within `tolerance` of the period, and presents are short. */
static void assert_paced(floop *loop, int count, double tolerance, double most_wait)
{
    const double period = 1000 / display.hz;
    const struct summary run = animate(loop, count);
    assert_int_equal(run.on_vsync, count);
    assert_int_equal(run.dropped, 0);
    assert_int_equal(run.missed, 0);
    assert_between(run.least_delta, period - tolerance, period + tolerance);
    assert_between(run.most_delta, period - tolerance, period + tolerance);
    assert_between(run.mean_wait, 0, most_wait);
}

static void assert_exactly_paced(floop *loop, int count)
{
    assert_paced(loop, count, 0.001, 1.001);
}

TEST(locks_at_every_common_rate_with_light_and_heavy_drawing)
{
    const double rates[] = {24, 30, 50, 60, 75, 120, 144, 175, 240, 360};
    const double shares[] = {0, 0.12, 0.5, 0.8};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        for (size_t s = 0; s < COUNT_OF(shares); s++) {
            const double hz = rates[r];
            loop = fresh_loop((struct display){.claimed_hz = hz,
                                               .claimed_vsync = FLOOP_VSYNC_ON,
                                               .hz = hz,
                                               .draw = shares[s] * 1000 / hz});
            animate(loop, LOCK_FRAMES);
            assert_paced(loop, 200, 0.001, 1.7);
        }
    }
}

TEST(locks_with_little_slack_and_drops_no_frame_on_the_way)
{
    const struct display cases[] = {
        {.claimed_hz = 60, .hz = 60, .draw = 13},
        {.claimed_hz = 60, .hz = 60, .draw = 16.2},
        {.claimed_hz = 144, .hz = 144, .draw = 5},
        {.claimed_hz = 144, .hz = 144, .draw = 6.5},
        {.claimed_hz = 60, .hz = 60, .draw = 13, .jitter = 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loop = fresh_loop(cases[i]);
        assert_int_equal(animate(loop, LOCK_FRAMES).dropped, 0);
        assert_paced(loop, 200, 0.1, 1.5);
    }
}

TEST(finds_the_real_rate_whatever_the_display_claims)
{
    const double rates[] = {30, 50, 59.94, 120, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        loop = fresh_loop((struct display){.claimed_hz = 60, .hz = rates[i], .draw = 1});
        animate(loop, 2 * LOCK_FRAMES);
        assert_paced(loop, 200, 0.001, 2.1);
    }
}

TEST(timestamps_lie_on_the_real_grid_with_no_drift)
{
    const struct display cases[] = {
        {.claimed_hz = 59, .hz = 59.94, .draw = 2},
        {.claimed_hz = 175, .hz = 175, .draw = 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double period = 1000 / cases[i].hz;
        loop = fresh_loop(cases[i]);
        animate(loop, LOCK_FRAMES);
        assert_exactly_paced(loop, 4000);
        const struct seen_frame *last = &frames[3999];
        assert_ms(last->info.time - frames[0].info.time, 3999 * period);
        assert_ms(last->info.period, period);
        assert_ms(last->info.time + period, floop_now(loop));
        assert_ms(last->info.deadline, floop_now(loop));
    }
}

TEST(finds_a_vsync_that_blocks_only_once_its_queue_is_full)
{
    for (int queue = 1; queue <= 3; queue++) {
        loop = fresh_loop((struct display){.claimed_hz = 59,
                                           .claimed_vsync = FLOOP_VSYNC_ON,
                                           .hz = 59.94,
                                           .queue = queue,
                                           .draw = 2});
        animate(loop, LOCK_FRAMES);
        assert_exactly_paced(loop, 200);

        rest(loop, 1000);
        assert_int_equal(animate(loop, 12).on_vsync, 12);
        assert_paced(loop, 200, 0.34, 1.001);
    }
}

TEST(two_ms_of_jitter_leaves_delta_steady)
{
    for (int seed = 0; seed < 20; seed++) {
        loop = fresh_loop((struct display){.claimed_hz = 60, .hz = 60, .jitter = 2, .draw = 2});
        animate(loop, 3 * LOCK_FRAMES);
        const struct summary run = animate(loop, 500);
        assert_int_equal(run.on_vsync, 500);
        assert_in_range(run.dropped, 0, 2);
        assert_between(run.mean_wait, 0, 4.5);
        for (int i = 0; i < 500; i++)
            assert_between(frames[i].info.delta - frames[i].info.missed * 1000.0 / 60, 16.45, 16.9);
    }
}

TEST(presents_that_return_17_and_3_ms_apart_keep_delta_steady)
{
    attach(loop, (struct display){.claimed_hz = 100, .hz = 100, .draw = 1});
    animate(loop, LOCK_FRAMES);
    display.every_other = 7;
    assert_paced(loop, 500, 0.21, 7);

    loop = fresh_loop(display);
    animate(loop, LOCK_FRAMES);
    const struct summary run = animate(loop, 500);
    assert_between(run.least_delta, 9.79, 10.21);
    assert_between(run.most_delta, 9.79, 10.21);
}

TEST(period_survives_a_covered_window)
{
    const double stalls[] = {50, 166};
    for (size_t i = 0; i < COUNT_OF(stalls); i++) {
        loop = fresh_loop((struct display){.claimed_hz = 59, .hz = 59.94, .draw = 2});
        animate(loop, LOCK_FRAMES);
        display.hz = 0;
        display.overhead = stalls[i];
        assert_ms(animate(loop, 100).last.info.period, 1000 / 59.94);
        display.hz = 59.94;
        display.overhead = 0;
        animate(loop, 3);
        assert_paced(loop, 100, 0.34, 1.001);
    }
}

TEST(window_that_starts_covered_locks_once_it_is_uncovered)
{
    attach(loop, (struct display){.claimed_hz = 60, .overhead = 166, .draw = 2});
    assert_int_equal(animate(loop, 200).on_vsync, 0);
    display.hz = 60;
    display.overhead = 0;
    animate(loop, LOCK_FRAMES);
    assert_exactly_paced(loop, 100);
}

TEST(locks_anew_on_a_display_that_claims_another_rate)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 1});
    const double rates[] = {144, 60, 120, 30, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        animate(loop, LOCK_FRAMES);
        assert_exactly_paced(loop, 50);
        display.claimed_hz = display.hz = rates[i];
        announce(loop);
    }
}

TEST(locks_anew_when_the_rate_changes_unannounced)
{
    const double moves[][2] = {{60, 144}, {144, 60}, {120, 60}, {240, 60}, {60, 50}, {60, 75}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        loop =
            fresh_loop((struct display){.claimed_hz = moves[i][0], .hz = moves[i][0], .draw = 1});
        animate(loop, 300);
        display.hz = moves[i][1];
        animate(loop, 5 * LOCK_FRAMES);
        assert_paced(loop, 200, 0.01, 1.6);
    }
}

TEST(falls_back_to_the_timer_when_presents_stop_blocking)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 50, .draw = 2});
    animate(loop, LOCK_FRAMES);
    display.hz = 0;
    animate(loop, 12);
    const struct summary run = animate(loop, 100);
    assert_int_equal(run.on_vsync, 0);
    assert_ms(run.mean_delta, 1000.0 / 60);

    display.hz = 50;
    animate(loop, LOCK_FRAMES);
    assert_exactly_paced(loop, 100);
}

TEST(frames_start_earlier_for_work_on_the_gpu)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .gpu = 5, .draw = 2});
    assert_in_range(animate(loop, 1000).dropped, 0, 20);
    const struct summary run = animate(loop, 4000);
    assert_int_equal(run.on_vsync, 4000);
    assert_in_range(run.dropped, 0, 10);
    assert_between(run.mean_wait, 5, 9);
}

TEST(overhead_after_the_wait_does_not_stretch_the_period)
{
    const double overheads[] = {0.3, 1.2, 4};
    for (size_t i = 0; i < COUNT_OF(overheads); i++) {
        loop = fresh_loop((struct display){.claimed_hz = 60,
                                           .claimed_vsync = FLOOP_VSYNC_ON,
                                           .hz = 50,
                                           .queue = 1,
                                           .overhead = overheads[i],
                                           .draw = 2});
        animate(loop, 100);
        const struct summary run = animate(loop, 4000);
        assert_int_equal(run.on_vsync, 4000);
        assert_in_range(run.dropped, 0, 4);
        assert_between(run.mean_delta, 19.97, 20.03);
        assert_between(run.mean_wait, 0, overheads[i] + 1.5);
    }
}

TEST(drawing_that_takes_two_periods_does_not_halve_the_rate_for_good)
{
    const struct display cases[] = {
        {.claimed_hz = 60, .hz = 60, .draw = 20},
        {.claimed_hz = 60, .hz = 144, .draw = 10},
        {.claimed_hz = 60, .hz = 60, .gpu = 20, .draw = 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loop = fresh_loop(cases[i]);
        animate(loop, 200);
        display.draw = 1;
        display.gpu = 0;
        animate(loop, 100);
        assert_exactly_paced(loop, 100);
    }
}

TEST(slow_drawing_is_told_the_true_period_and_its_misses)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 20});
    animate(loop, LOCK_FRAMES);
    const struct summary run = animate(loop, 100);
    assert_ms(run.last.info.period, 1000.0 / 60);
    assert_ms(run.mean_delta, 2000.0 / 60);
    assert_int_equal(run.missed, 100);
}

TEST(one_slow_frame_costs_one_vsync_and_moves_no_other_frame)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 2});
    animate(loop, LOCK_FRAMES);
    display.draw = 8;
    animate(loop, 1);
    display.draw = 2;
    const struct summary next = animate(loop, 1);
    assert_int_equal(next.missed, 1);
    assert_ms(next.mean_delta, 2000.0 / 60);
    assert_exactly_paced(loop, 50);
}

TEST(drawing_that_grows_heavier_is_given_its_time_within_three_frames)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 2});
    animate(loop, LOCK_FRAMES);
    display.draw = 9;
    assert_int_equal(animate(loop, 4).missed, 3);
    assert_exactly_paced(loop, 50);
}

TEST(frame_after_a_rest_starts_at_once_and_keeps_the_lock)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 2});
    animate(loop, LOCK_FRAMES);
    for (int i = 0; i < 20; i++) {
        rest(loop, 100 + i);
        const double requested = floop_now(loop);
        const struct summary first = animate(loop, 1);
        assert_ms(first.last.started, requested);
        assert_ms(first.mean_delta, 1000.0 / 60);
        assert_int_equal(first.on_vsync, 1);
        assert_int_equal(first.missed, 0);
        animate(loop, 1);
        assert_exactly_paced(loop, 5);
    }
}

TEST(stall_of_two_seconds_on_vsync_gives_one_frame_and_no_burst)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 2});
    animate(loop, LOCK_FRAMES);
    assert_ok(floop_advance(loop, 2005));
    assert_int_equal(animate(loop, 1).missed, 120);
    assert_exactly_paced(loop, 50);
}

struct tasks {
    double ms;
    double total_ms;
};

static void work(floop *loop, void *data)
{
    struct tasks *tasks = data;
    assert_ok(floop_advance(loop, tasks->ms));
    tasks->total_ms += tasks->ms;
    floop_post_task(loop, work, NULL, tasks);
}

TEST(endless_tasks_get_the_rest_of_the_period_and_cost_no_frame)
{
    const struct {
        double hz, task_ms, share;
    } cases[] = {{60, 0.1, 0.8}, {60, 1, 0.77}, {60, 4, 0.7}, {144, 1, 0.55}, {240, 0.5, 0.3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tasks tasks = {.ms = cases[i].task_ms};
        loop =
            fresh_loop((struct display){.claimed_hz = cases[i].hz, .hz = cases[i].hz, .draw = 2});
        floop_post_task(loop, work, NULL, &tasks);
        animate(loop, 3 * LOCK_FRAMES);
        tasks.total_ms = 0;
        assert_paced(loop, 500, 0.01, 1.1);
        assert_between(tasks.total_ms / (500 * 1000 / cases[i].hz), cases[i].share, 1);
    }
}

TEST(locks_when_each_frame_is_requested_just_after_the_last)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 50, .draw = 2});
    for (int i = 0; i < LOCK_FRAMES; i++) {
        animate(loop, 1);
        rest(loop, 0.5);
    }
    assert_exactly_paced(loop, 50);
}

TEST(very_noisy_display_is_searched_again_only_once)
{
    attach(loop, (struct display){.claimed_hz = 60, .hz = 60, .draw = 2});
    animate(loop, LOCK_FRAMES);
    display.jitter = 7;
    assert_in_range(animate(loop, 4000).on_vsync, 3800, 4000);
}

TEST(brief_spell_of_misses_widens_the_margin_only_briefly)
{
    attach(loop, (struct display){.claimed_hz = 144, .hz = 144, .draw = 2});
    animate(loop, LOCK_FRAMES);
    display.gpu = 3;
    assert_int_equal(animate(loop, 3).missed, 2);
    display.gpu = 0;
    animate(loop, 300);
    assert_paced(loop, 100, 0.001, 1.3);
}

TEST(covered_window_leaves_time_for_more_than_one_task_between_frames)
{
    struct tasks tasks = {.ms = 0.1};
    attach(loop, (struct display){.claimed_hz = 60, .overhead = 166, .draw = 2});
    floop_post_task(loop, work, NULL, &tasks);
    animate(loop, 11);
    assert_between(tasks.total_ms, 10 * 4, 10 * 17);
}

TEST(display_slower_than_it_claims_reports_no_misses_before_the_lock)
{
    attach(loop, (struct display){
                     .claimed_hz = 60, .claimed_vsync = FLOOP_VSYNC_ON, .hz = 50, .draw = 2});
    const struct summary run = animate(loop, LOCK_FRAMES);
    assert_int_equal(run.dropped, 0);
    assert_int_equal(run.missed, 0);
}
