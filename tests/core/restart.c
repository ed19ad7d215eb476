/* Restarting a timer. Most cases run twice: on the loop's clock, and on a time line. */
#include "helpers.h"

static floop_timeline *line;
static floop_id subject;
static int runs;

#define TEST_ON_BOTH_CLOCKS(name)  \
    static void name(floop *loop); \
    TEST(name##_on_the_loop)       \
    {                              \
        line = NULL;               \
        runs = 0;                  \
        name(loop);                \
    }                              \
    TEST(name##_on_a_line)         \
    {                              \
        line = new_timeline(loop); \
        runs = 0;                  \
        name(loop);                \
    }                              \
    static void name(floop *loop)

static floop_id timeout(floop *loop, floop_fn *fn, double ms, void *data)
{
    return line ? floop_timeline_set_timeout(line, fn, ms, data)
                : floop_set_timeout(loop, fn, ms, data);
}

static floop_id interval(floop *loop, floop_fn *fn, double ms, void *data)
{
    return line ? floop_timeline_set_interval(line, fn, ms, data)
                : floop_set_interval(loop, fn, ms, data);
}

static floop *use_no_clamp(void)
{
    floop *loop = use_clamp(FLOOP_CLAMP_NONE);
    line = line ? new_timeline(loop) : NULL;
    return loop;
}

static void restart_in_10(floop *loop, void *data)
{
    assert_ok(floop_restart_timer(loop, subject, 10));
}

static void restart_in_0(floop *loop, void *data)
{
    assert_ok(floop_restart_timer(loop, subject, 0));
}

TEST_ON_BOTH_CLOCKS(debounce_fires_once_after_the_last_restart)
{
    subject = timeout(loop, log_time, 10, label("saved"));
    floop_on_release(loop, subject, log_release);
    timeout(loop, restart_in_10, 6, NULL);
    timeout(loop, restart_in_10, 12, NULL);
    assert_ok(floop_run(loop));
    assert_log("saved@22 ~saved");
    assert_fails(floop_restart_timer(loop, subject, 10), FLOOP_ESTALE, "floop_restart_timer");
}

TEST_ON_BOTH_CLOCKS(restart_may_shorten_is_clamped_and_goes_last_in_a_tie)
{
    subject = timeout(loop, log_time, 1e9, label("restarted"));
    timeout(loop, log_time, 4, label("before"));
    assert_ok(floop_restart_timer(loop, subject, NAN));
    timeout(loop, log_time, 4, label("after"));
    assert_ok(floop_run(loop));
    assert_log("before@4 restarted@4 after@4");
    assert_ms(floop_now(loop), 4);
}

static void restart_between_two(floop *loop, void *data)
{
    timeout(loop, log_time, 10, label("before"));
    assert_ok(floop_restart_timer(loop, subject, 50));
    restart_in_10(loop, NULL);
    timeout(loop, log_time, 10, label("after"));
}

TEST_ON_BOTH_CLOCKS(timer_that_is_due_in_the_same_phase_is_put_off)
{
    timeout(loop, restart_between_two, 5, NULL);
    subject = timeout(loop, log_time, 5, label("restarted"));
    timeout(loop, log_time, 5, label("tied"));
    assert_ok(floop_run(loop));
    assert_log("tied@5 before@15 restarted@15 after@15");
}

static void restart_then_cancel(floop *loop, void *data)
{
    restart_in_10(loop, NULL);
    assert_true(floop_cancel(loop, subject));
    note("cancelled");
}

TEST_ON_BOTH_CLOCKS(restarted_timer_can_be_cancelled)
{
    timeout(loop, restart_then_cancel, 5, NULL);
    subject = timeout(loop, log_time, 5, label("due"));
    assert_ok(floop_run(loop));
    assert_log("cancelled");

    subject = timeout(loop, restart_then_cancel, 5, label("running"));
    floop_on_release(loop, subject, log_release);
    assert_ok(floop_run(loop));
    assert_log("cancelled ~running");
    assert_ms(floop_now(loop), 10);
}

static void back_off(floop *loop, void *name)
{
    log_time(loop, name);
    if (++runs < 3)
        assert_ok(floop_restart_timer(loop, subject, 10 * runs));
    floop_advance(loop, 1);
}

TEST_ON_BOTH_CLOCKS(timeout_restarts_itself_and_keeps_its_data)
{
    subject = timeout(loop, back_off, 5, label("try"));
    floop_on_release(loop, subject, log_release);
    assert_ok(floop_run(loop));
    assert_log("try@5 try@15 try@35 ~try");
}

TEST_ON_BOTH_CLOCKS(interval_begins_a_new_grid)
{
    subject = interval(loop, log_time, 8, label("beat"));
    timeout(loop, restart_in_10, 13, NULL);
    assert_ok(floop_run_for(loop, 40));
    assert_log("beat@8 beat@23 beat@33");
}

TEST_ON_BOTH_CLOCKS(interval_restarts_itself)
{
    subject = interval(loop, back_off, 5, label("beat"));
    assert_ok(floop_run_for(loop, 60));
    assert_log("beat@5 beat@15 beat@35 beat@55");
}

static void restart_and_abort(floop *loop, void *controller)
{
    floop_abort(controller);
    assert_fails(floop_restart_timer(loop, subject, 10), FLOOP_ESTALE, "has been cancelled");
    note("refused");
}

TEST_ON_BOTH_CLOCKS(timeout_that_was_aborted_in_its_callback_stays_cancelled)
{
    floop_controller *controller = new_controller(loop);
    subject = timeout(loop, restart_and_abort, 5, controller);
    floop_bind(loop, subject, floop_controller_signal(controller));
    assert_ok(floop_run(loop));
    assert_log("refused");
}

static void spin(floop *loop, void *data)
{
    note("timer");
    floop_set_immediate(loop, log_name, label("immediate"));
    if (++runs < 2)
        restart_in_0(loop, NULL);
}

TEST_ON_BOTH_CLOCKS(restart_with_no_delay_waits_for_the_next_turn)
{
    loop = use_no_clamp();
    subject = timeout(loop, spin, 0, NULL);
    assert_ok(floop_run(loop));
    assert_log("timer immediate timer immediate");
}

static void park_then_restart(floop *loop, void *data)
{
    subject = timeout(loop, log_time, 0, label("parked"));
    restart_in_10(loop, NULL);
}

TEST_ON_BOTH_CLOCKS(timer_that_is_due_at_once_can_be_restarted)
{
    loop = use_no_clamp();
    timeout(loop, park_then_restart, 5, NULL);
    assert_ok(floop_run(loop));
    assert_log("parked@15");

    subject = timeout(loop, log_name, 0, label("timer"));
    restart_in_0(loop, NULL);
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_run(loop));
    assert_log("timer immediate");

    floop_set_timeout(loop, restart_in_0, 5, NULL);
    subject = timeout(loop, log_time, 5, label("tied"));
    assert_ok(floop_run(loop));
    assert_log("tied@20");
}

TEST_ON_BOTH_CLOCKS(weak_timer_stays_weak)
{
    subject = timeout(loop, log_time, 5, label("weak"));
    floop_keep_alive(loop, subject, false);
    restart_in_10(loop, NULL);
    assert_ok(floop_run(loop));
    assert_log("");
}

static floop_id crowd[20000];

static void restart_the_crowd(floop *loop, void *data)
{
    for (size_t i = COUNT_OF(crowd); i-- > 0;)
        assert_ok(floop_restart_timer(loop, crowd[i], 10));
}

static void check_turn(floop *loop, void *id)
{
    assert_ptr_equal(id, &crowd[COUNT_OF(crowd) - (size_t)++runs]);
    assert_ms(floop_now(loop), 15);
}

TEST_ON_BOTH_CLOCKS(crowd_that_is_due_runs_in_the_order_of_its_restarts)
{
    timeout(loop, restart_the_crowd, 5, NULL);
    for (size_t i = 0; i < COUNT_OF(crowd); i++)
        crowd[i] = timeout(loop, check_turn, 5, &crowd[i]);
    assert_ok(floop_run(loop));
    assert_int_equal(runs, COUNT_OF(crowd));
}

static void overrun_once(floop *loop, void *name)
{
    log_time(loop, name);
    if (runs++ == 0)
        floop_advance(loop, 15);
}

TEST_ON_BOTH_CLOCKS(interval_skips_a_beat_that_passes_during_its_own_callback)
{
    interval(loop, overrun_once, 10, label("beat"));
    assert_ok(floop_run_for(loop, 45));
    assert_log("beat@10 beat@30 beat@40");
}

static void restart_at_once(floop *loop, void *data)
{
    note("%g", floop_now(loop));
    if (++runs < 8)
        restart_in_0(loop, NULL);
}

TEST(restart_from_its_own_callback_counts_as_nesting)
{
    loop = use_clamp(FLOOP_CLAMP_NESTED);
    runs = 0;
    subject = floop_set_timeout(loop, restart_at_once, 0, NULL);
    assert_ok(floop_run(loop));
    assert_log("0 0 0 0 0 0 4 8");
}

TEST(delay_counts_in_the_time_of_the_line)
{
    line = new_timeline(loop);
    subject = timeout(loop, log_time, 5, label("slow"));
    floop_timeline_set_rate(line, 0.5);
    floop_timeline_pause(line);
    restart_in_10(loop, NULL);
    floop_advance(loop, 100);
    floop_timeline_resume(line);
    assert_ok(floop_run(loop));
    assert_log("slow@120");
}

static void restart_too_late(void *loop)
{
    assert_fails(floop_restart_timer(loop, subject, 10), FLOOP_ESTALE, "floop_restart_timer");
    note("refused");
}

static void release_line(floop *loop, void *data)
{
    floop_timeline_release(line);
    restart_too_late(loop);
}

static void restart_and_release_line(floop *loop, void *data)
{
    restart_in_10(loop, NULL);
    release_line(loop, NULL);
}

TEST(timer_ends_with_its_line)
{
    floop_fn *const callbacks[] = {release_line, restart_and_release_line};
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        line = floop_timeline_create(loop);
        subject = timeout(loop, callbacks[i], 5, NULL);
        assert_ok(floop_run(loop));
        assert_log("refused");
    }
    line = floop_timeline_create(loop);
    floop_on_release(loop, timeout(loop, do_nothing, 5, loop), restart_too_late);
    subject = timeout(loop, do_nothing, 5, NULL);
    floop_timeline_release(line);
    assert_log("refused");
}

TEST(only_timers_restart)
{
    const floop_id task =
        floop_post_task(loop, do_nothing, &(floop_task_options){.delay_ms = 5}, 0);
    assert_fails(floop_restart_timer(loop, task, 1), FLOOP_EINVAL, "not a timeout or an interval");
    assert_fails(floop_restart_timer(NULL, task, 1), FLOOP_EINVAL, "the loop is NULL");
}
