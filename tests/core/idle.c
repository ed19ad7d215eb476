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
