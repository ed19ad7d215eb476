/* The promise forms of a timeout, a frame request and an idle callback. */
#include "helpers.h"

TEST(sleep_is_a_clamped_timeout)
{
    floop_set_timeout(loop, log_name, 0, label("before"));
    log_outcome(floop_sleep(loop, NAN, NULL), "sleep");
    floop_set_timeout(loop, log_name, 0, label("after"));
    assert_ok(floop_run(loop));
    assert_log("before sleep=nothing after");
    assert_ms(floop_now(loop), 4);
}

static floop_result log_result_and_phase(floop *loop, floop_result result, void *name)
{
    log_phase(loop, name);
    return log_result(loop, result, name);
}

TEST(next_frame_fulfils_inside_the_frame_with_its_time)
{
    assert_ok(floop_advance(loop, 7));
    floop_then(floop_next_frame(loop, NULL), log_result_and_phase, NULL, label("a"));
    floop_request_animation_frame(loop, log_frame, label("b"));
    assert_ok(floop_run(loop));
    assert_log("a:frame a=7 b");
}

TEST(next_idle_fulfils_when_idle_with_its_deadline)
{
    floop_then(floop_next_idle(loop, 0, NULL), log_result_and_phase, NULL, label("a"));
    post(loop, "task", FLOOP_PRIORITY_BACKGROUND, NULL);
    assert_ok(floop_run(loop));
    assert_log("task a:idle a=50");
}

TEST(next_idle_fulfils_as_a_timer_once_its_timeout_has_passed)
{
    floop_then(floop_next_idle(loop, 10, NULL), log_result_and_phase, NULL, label("a"));
    assert_ok(floop_advance(loop, 10));
    assert_ok(floop_run(loop));
    assert_log("a:timers a=10");
}

static void wait_in_each_way(floop *loop, floop_signal *signal)
{
    log_outcome(floop_sleep(loop, 100, signal), "sleep");
    log_outcome(floop_next_frame(loop, signal), "frame");
    log_outcome(floop_next_idle(loop, 100, signal), "idle");
}

TEST(abort_rejects_each_wait_with_its_reason_and_leaves_nothing_waiting)
{
    floop_controller *controller = new_controller(loop);
    wait_in_each_way(loop, floop_controller_signal(controller));
    floop_abort_with(controller, floop_number(3));
    assert_ok(floop_run(loop));
    assert_log("sleep!EABORTED=3 frame!EABORTED=3 idle!EABORTED=3");

    wait_in_each_way(loop, floop_controller_signal(controller));
    assert_ok(floop_run(loop));
    assert_log("sleep!EABORTED=3 frame!EABORTED=3 idle!EABORTED=3");
    assert_ms(floop_now(loop), 0);
    assert_int_equal(stats_of(loop).frames, 0);
}

TEST(abort_after_a_wait_has_ended_changes_nothing)
{
    floop_controller *controller = new_controller(loop);
    floop_promise *sleep =
        floop_promise_retain(floop_sleep(loop, 5, floop_controller_signal(controller)));
    assert_ok(floop_run(loop));
    floop_abort(controller);
    assert_result(floop_promise_result(sleep), "=nothing");
    floop_promise_release(sleep);
}

TEST(wait_that_cannot_be_scheduled_says_why)
{
    floop_set_timeout(loop, do_nothing, 5, NULL);
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 1));
    assert_int_equal(floop_run_until(floop_sleep(loop, 1, NULL)).error, FLOOP_ELIMIT);
}
