/* Idle callbacks. */
#include "helpers.h"

static void log_deadline(floop *loop, const floop_idle *idle, void *data)
{
    note("%s@%g..%.4g%s", (const char *)data, floop_now(loop), idle->deadline,
         idle->did_timeout ? "!" : "");
}

static void post_from_idle(floop *loop, const floop_idle *idle, void *data)
{
    log_name(loop, data);
    post(loop, "task", FLOOP_PRIORITY_BACKGROUND, NULL);
}

TEST(idle_callbacks_run_in_order_each_only_when_no_task_is_runnable)
{
    floop_request_idle_callback(loop, post_from_idle, 0, label("a"));
    floop_request_idle_callback(loop, log_idle, 0, label("b"));
    floop_request_idle_callback(loop, log_idle, 0, label("c"));
    post(loop, "first", FLOOP_PRIORITY_BACKGROUND, NULL);
    assert_ok(floop_run(loop));
    assert_log("first a task b c");
}

static void work_in_idle(floop *loop, const floop_idle *idle, void *work)
{
    do_work(loop, work);
}

TEST(timer_that_falls_due_runs_between_idle_callbacks)
{
    floop_set_timeout(loop, log_name, 5, label("timer"));
    floop_request_idle_callback(loop, work_in_idle, 0, &(struct work){"a", 5});
    floop_request_idle_callback(loop, log_idle, 0, label("b"));
    assert_ok(floop_run(loop));
    assert_log("a timer b");
}

TEST(idle_deadline_is_fifty_ms_at_most)
{
    floop_set_timeout(loop, do_nothing, 500, NULL);
    assert_ok(floop_advance(loop, 7));
    floop_request_idle_callback(loop, log_deadline, 0, label("idle"));
    assert_ok(floop_run(loop));
    assert_log("idle@7..57");
}

TEST(idle_deadline_is_the_next_timer)
{
    floop_set_timeout(loop, do_nothing, 23, NULL);
    floop_request_idle_callback(loop, log_deadline, 0, label("idle"));
    assert_ok(floop_run(loop));
    assert_log("idle@0..23");
}

TEST(idle_deadline_is_the_next_frame)
{
    floop_request_animation_frame(loop, request_second_frame, NULL);
    floop_request_idle_callback(loop, log_deadline, 0, label("idle"));
    assert_ok(floop_run(loop));
    assert_log("idle@0..16.67 frame");
}

static void request_again(floop *loop, const floop_idle *idle, void *data)
{
    note("%g", floop_now(loop));
    floop_request_idle_callback(loop, request_again, 0, NULL);
}

TEST(idle_callback_that_requests_itself_waits_for_the_deadline)
{
    floop_request_idle_callback(loop, request_again, 0, NULL);
    assert_ok(floop_run_for(loop, 120));
    assert_log("0 50 100");
}

TEST(task_or_frame_begins_a_new_idle_period)
{
    floop_request_idle_callback(loop, request_again, 0, NULL);
    assert_ok(floop_run_for(loop, 10));
    floop_set_immediate(loop, log_name, label("task"));
    assert_ok(floop_run_for(loop, 10));
    floop_request_animation_frame(loop, log_frame, label("frame"));
    assert_ok(floop_run_for(loop, 10));
    assert_log("0 task 10 frame 20");
}

static void stay_busy(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 1));
    if (floop_now(loop) < 30)
        floop_post_task(loop, stay_busy, NULL, NULL);
}

static void expect_timeout(floop *loop, const floop_idle *idle, void *data)
{
    assert_true(idle->did_timeout);
    assert_true(idle->deadline <= floop_now(loop));
    assert_int_equal(floop_current_phase(loop), FLOOP_PHASE_TIMERS);
    log_time(loop, data);
}

TEST(idle_callback_whose_timeout_passes_runs_once_as_a_timer)
{
    floop_post_task(loop, stay_busy, NULL, NULL);
    floop_request_idle_callback(loop, log_deadline, 0, label("patient"));
    floop_request_idle_callback(loop, log_deadline, NAN, label("nan"));
    floop_on_release(loop, floop_request_idle_callback(loop, expect_timeout, 10, label("urgent")),
                     log_release);
    assert_ok(floop_run(loop));
    assert_log("urgent@10 ~urgent patient@30..80 nan@30..80");
}

TEST(timeout_ends_with_its_idle_callback)
{
    floop_request_idle_callback(loop, log_idle, 100, label("ran"));
    assert_true(floop_cancel(loop, floop_request_idle_callback(loop, log_idle, 200, label("no"))));
    assert_ok(floop_run(loop));
    assert_log("ran");
    assert_ms(floop_now(loop), 0);
    assert_int_equal(stats_of(loop).queued_timers, 0);
}

TEST(unreferenced_idle_callback_is_not_kept_alive_by_its_timeout)
{
    const floop_id id = floop_request_idle_callback(loop, log_idle, 100, label("idle"));
    assert_ok(floop_keep_alive(loop, id, false));
    assert_false(floop_is_alive(loop));
}

static void stop_in_idle(floop *loop, const floop_idle *idle, void *data)
{
    floop_stop(loop);
}

TEST(poll_does_not_sleep_while_an_idle_callback_may_run)
{
    loop = use_loop(NULL);
    floop_set_timeout(loop, log_name, 1e6, label("timer"));
    floop_request_idle_callback(loop, stop_in_idle, 0, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(stats_of(loop).sleeps, 0);
}

/* An idle callback that calls `schedule`, and logs its deadline before and after. */
struct errand {
    void (*schedule)(floop *loop);
};

static void run_errand(floop *loop, const floop_idle *idle, void *data)
{
    const struct errand *errand = data;
    note("%.4g", idle->deadline);
    errand->schedule(loop);
    note("%.4g", idle->deadline);
}

static void assert_deadlines(floop *loop, void (*schedule)(floop *loop), const char *expected)
{
    floop_request_idle_callback(loop, run_errand, 0, &(struct errand){schedule});
    assert_ok(floop_run_for(loop, 1));
    assert_log(expected);
}

static void set_timeouts(floop *loop)
{
    floop_set_timeout(loop, do_nothing, 20, NULL);
    floop_set_timeout(loop, do_nothing, 10, NULL);
    floop_set_timeout(loop, do_nothing, 30, NULL);
}

static void set_interval(floop *loop)
{
    floop_set_interval(loop, do_nothing, 10, NULL);
}

static void post_delayed_task(floop *loop)
{
    floop_post_task(loop, do_nothing, &(floop_task_options){.delay_ms = 10}, NULL);
}

static void start_sleep(floop *loop)
{
    floop_sleep(loop, 10, NULL);
}

static void make_timeout_signal(floop *loop)
{
    floop_signal_timeout(loop, 10);
}

TEST(each_kind_of_timer_brings_the_deadline_nearer)
{
    const struct errand errands[] = {
        {set_timeouts}, {set_interval}, {post_delayed_task}, {start_sleep}, {make_timeout_signal},
    };
    for (size_t i = 0; i < COUNT_OF(errands); i++)
        assert_deadlines(use_clamp(FLOOP_CLAMP_ALWAYS), errands[i].schedule, "50 10");
}

static void set_distant_timeout(floop *loop)
{
    floop_set_timeout(loop, do_nothing, 80, NULL);
}

TEST(later_timer_leaves_the_deadline_alone)
{
    assert_deadlines(loop, set_distant_timeout, "50 50");
}

TEST(deadline_moves_to_a_timer_that_is_later_than_the_requests_own_timeout)
{
    floop_request_idle_callback(loop, run_errand, 5, &(struct errand){set_timeouts});
    assert_ok(floop_run(loop));
    assert_log("50 10");
}

static void request_frame(floop *loop)
{
    floop_request_animation_frame(loop, log_frame, label("frame"));
}

TEST(frame_request_on_a_rested_loop_ends_the_idle_time)
{
    assert_deadlines(loop, request_frame, "50 0 frame");
}

TEST(frame_request_brings_the_deadline_to_the_next_frame)
{
    request_frame(loop);
    assert_deadlines(loop, request_frame, "frame 50 16.67");
}

TEST(frame_request_brings_the_deadline_to_the_hosts_next_tick)
{
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    request_frame(loop);
    assert_ok(floop_frame_tick(loop, 0, 20));
    assert_deadlines(loop, request_frame, "frame 50 20");
}

static floop_result work_after_next_idle(floop *loop, void *data)
{
    note("%g", floop_await(floop_next_idle(loop, 0, NULL)).number);
    floop_set_timeout(loop, log_time, 10, label("timer"));
    while (floop_now(loop) < floop_current_idle(loop)->deadline)
        assert_ok(floop_advance(loop, 1));
    return floop_nothing();
}

TEST(async_function_sees_the_deadline_move)
{
    assert_ms(floop_current_idle(loop)->deadline, 0);
    floop_async(loop, work_after_next_idle, NULL);
    assert_ok(floop_run(loop));
    assert_log("50 timer@10");
    assert_refused(floop_current_idle(NULL), FLOOP_EINVAL, "floop_current_idle");
}
