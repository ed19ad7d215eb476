/* Timeouts, intervals and the clamp. */
#include <unistd.h>

#include "helpers.h"

static void set_short_timeouts(floop *loop)
{
    floop_set_timeout(loop, log_time, 5, label("5"));
    floop_set_timeout(loop, log_time, 3, label("3"));
    floop_set_timeout(loop, log_time, 0.5, label("0.5"));
    floop_set_timeout(loop, log_time, 0, label("0"));
    assert_ok(floop_run(loop));
}

TEST(short_timeouts_wait_four_ms_by_default)
{
    set_short_timeouts(loop);
    assert_log("3@4 0.5@4 0@4 5@5");
}

TEST(node_clamp_is_one_ms)
{
    set_short_timeouts(use_clamp(FLOOP_CLAMP_NODE));
    assert_log("0.5@1 0@1 3@3 5@5");
}

TEST(no_clamp_keeps_every_delay)
{
    set_short_timeouts(use_clamp(FLOOP_CLAMP_NONE));
    assert_log("0@0 0.5@0.5 3@3 5@5");
}

static void nest(floop *loop, void *data)
{
    int *left = data;
    note("%g", floop_now(loop));
    if (--*left > 0)
        floop_set_timeout(loop, nest, 0, left);
}

TEST(nested_clamp_starts_at_the_seventh_timer)
{
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    floop_set_timeout(loop, nest, 0, &(int){9});
    assert_ok(floop_run(loop));
    assert_log("0 0 0 0 0 0 4 8 12");
}

static void log_now(floop *loop, void *data)
{
    note("%g", floop_now(loop));
}

TEST(nested_clamp_starts_at_the_seventh_repeat_and_restarts_the_grid)
{
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    floop_set_interval(loop, log_now, 1, NULL);
    assert_ok(floop_run_for(loop, 18));
    assert_log("1 2 3 4 5 6 10 14 18");
}

static floop_fn nest_through_microtask;

static void set_next_timer(floop *loop, void *left)
{
    floop_set_timeout(loop, nest_through_microtask, 0, left);
}

static void nest_through_microtask(floop *loop, void *data)
{
    int *left = data;
    if (--*left > 0)
        floop_queue_microtask(loop, set_next_timer, left);
}

TEST(only_a_timers_own_callback_passes_its_level_on)
{
    int left = 20;
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    set_next_timer(loop, &left);
    assert_ok(floop_run(loop));
    assert_int_equal(left, 0);
    assert_ms(floop_now(loop), 0);
}

TEST(nesting_level_does_not_wrap_around)
{
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    floop_set_timeout(loop, nest, 0, &(int){1006});
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 4000);
}

TEST(negative_and_nan_delays_are_zero)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_set_timeout(loop, log_time, 0, label("zero"));
    floop_set_timeout(loop, log_time, -5, label("negative"));
    floop_set_timeout(loop, log_time, NAN, label("nan"));
    floop_set_timeout(loop, log_time, -INFINITY, label("bottom"));
    assert_ok(floop_run(loop));
    assert_log("zero@0 negative@0 nan@0 bottom@0");
}

TEST(huge_delays_saturate_and_do_not_wrap)
{
    const double ten_years = 10 * 365 * 86400e3;
    floop_set_timeout(loop, log_name, INFINITY, label("infinite"));
    floop_set_interval(loop, log_name, 1e300, label("huge"));
    floop_set_timeout(loop, log_time, 4294967297.0, label("past-32-bits"));
    assert_ok(floop_run_for(loop, ten_years));
    assert_log("past-32-bits@4294967297");
    assert_int_equal(stats_of(loop).queued_timers, 2);
}

TEST(timers_run_by_deadline_and_ties_by_creation)
{
    floop_set_timeout(loop, log_name, 5000, label("b"));
    assert_ok(floop_advance(loop, 4000));
    floop_set_timeout(loop, log_name, 1000, label("c"));
    floop_set_timeout(loop, log_name, 999.999, label("a"));
    assert_ok(floop_run_for(loop, 990));
    floop_set_timeout(loop, log_name, 10, label("d"));
    assert_ok(floop_advance(loop, 100));
    assert_ok(floop_run(loop));
    assert_log("a b c d");
}

TEST(interval_keeps_its_age_in_a_tie)
{
    floop_set_interval(loop, log_name, 10, label("interval"));
    floop_set_timeout(loop, log_name, 20, label("timeout"));
    assert_ok(floop_run_for(loop, 20));
    assert_log("interval interval timeout");
}

static void work_then_set_timer(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 30));
    floop_set_timeout(loop, log_time, 10, data);
}

TEST(timer_set_at_the_end_of_a_long_callback_waits_its_whole_delay)
{
    floop_post_task(loop, work_then_set_timer, NULL, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer@40");
}

static void resolve_promise(floop *loop, void *promise)
{
    note("first");
    floop_resolve(promise, floop_number(1));
}

TEST(reaction_runs_between_two_timers_that_are_due_together)
{
    floop_promise *promise = new_promise(loop);
    log_outcome(promise, "reaction");
    floop_set_timeout(loop, resolve_promise, 10, promise);
    floop_set_timeout(loop, log_name, 10, label("second"));
    assert_ok(floop_run(loop));
    assert_log("first reaction=1 second");
}

static void log_now_and_work(floop *loop, void *data)
{
    log_now(loop, NULL);
    assert_ok(floop_advance(loop, *(const double *)data));
}

TEST(interval_stays_on_its_grid)
{
    assert_ok(floop_advance(loop, 1));
    floop_set_interval(loop, log_now_and_work, 10, &(double){3});
    assert_ok(floop_run_for(loop, 45));
    assert_log("11 21 31 41");
}

TEST(interval_does_not_drift)
{
    int beats = 0;
    floop_set_interval(loop, count_call, 16.25, &beats);
    assert_ok(floop_run_for(loop, 16.25 * 4000));
    assert_int_equal(beats, 4000);
}

TEST(stalled_interval_beats_once_and_returns_to_its_grid)
{
    floop_set_interval(loop, log_now, 10, NULL);
    floop_set_timeout(loop, do_work, 15, &(struct work){"stall", 2000});
    assert_ok(floop_run_for(loop, 2035));
    assert_log("10 stall 2015 2020 2030");
}

static void beat_and_queue_immediate(floop *loop, void *data)
{
    note("beat");
    floop_set_immediate(loop, log_name, label("check"));
    if (stats_of(loop).tasks > 3)
        cancel_id(loop, data);
}

TEST(interval_of_zero_runs_once_a_turn)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_id id = floop_set_interval(loop, beat_and_queue_immediate, 0, &id);
    assert_ok(floop_run(loop));
    assert_log("beat check beat check beat check");
}

struct countdown {
    double earliest;
    int *fired;
};

static void check_not_early(floop *loop, void *data)
{
    const struct countdown *countdown = data;
    assert_between(floop_now(loop), countdown->earliest - 1e-6, INFINITY);
    ++*countdown->fired;
}

TEST(timer_never_fires_early_on_a_real_clock)
{
    struct countdown countdowns[200];
    int fired = 0;
    loop = use_loop(&(floop_options){.clamp = FLOOP_CLAMP_NONE});
    usleep(3000);
    for (size_t i = 0; i < COUNT_OF(countdowns); i++) {
        const double delay = (double)i * 0.137;
        countdowns[i] = (struct countdown){floop_now(loop) + delay, &fired};
        floop_set_timeout(loop, check_not_early, delay, &countdowns[i]);
    }
    assert_ok(floop_run(loop));
    assert_int_equal(fired, COUNT_OF(countdowns));
}

TEST(null_options_clamp_a_real_timer_to_four_ms)
{
    int fired = 0;
    loop = use_loop(NULL);
    floop_set_timeout(loop, check_not_early, 0, &(struct countdown){floop_now(loop) + 4, &fired});
    assert_ok(floop_run(loop));
    assert_int_equal(fired, 1);
}

struct scattered {
    floop_id id;
    double deadline;
    const struct scattered **previous;
};

static void check_scattered(floop *loop, void *data)
{
    struct scattered *timer = data;
    const struct scattered *previous = *timer->previous;
    assert_ms(floop_now(loop), timer->deadline);
    assert_true(!previous || previous->deadline < timer->deadline || previous < timer);
    assert_true(timer->id != 0);
    timer->id = 0;
    *timer->previous = timer;
}

TEST(many_scattered_timers_each_fire_once_on_time_and_in_order)
{
    static struct scattered timers[30000];
    const struct scattered *previous = NULL;
    unsigned seed = 7;
    for (size_t i = 0; i < COUNT_OF(timers); i++) {
        const double delay = 4 + ldexp(rand_r(&seed) % 500, rand_r(&seed) % 24 - 4);
        timers[i] = (struct scattered){floop_set_timeout(loop, check_scattered, delay, &timers[i]),
                                       delay, &previous};
    }
    for (size_t i = 0; i < COUNT_OF(timers); i += 3) {
        assert_true(floop_cancel(loop, timers[i].id));
        timers[i].id = 0;
    }
    assert_ok(floop_run(loop));
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        assert_int_equal(timers[i].id, 0);
}
