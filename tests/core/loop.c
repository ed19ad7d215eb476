/* Creating, running and stopping a loop. */
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "helpers.h"

TEST(run_returns_when_nothing_is_left)
{
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 0);

    floop_set_timeout(loop, log_time, 10, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer@10");
    assert_false(floop_is_alive(loop));
}

TEST(no_call_runs_its_callback_before_it_returns)
{
    floop_queue_microtask(loop, log_name, label("microtask"));
    floop_next_tick(loop, log_name, label("tick"));
    floop_set_timeout(loop, log_name, 0, label("timeout"));
    floop_set_immediate(loop, log_name, label("immediate"));
    floop_post_task(loop, log_name, NULL, label("task"));
    floop_request_animation_frame(loop, log_frame, label("frame"));
    floop_request_idle_callback(loop, log_idle, 0, label("idle"));
    assert_ok(floop_advance(loop, 100));
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("tick microtask frame timeout task immediate idle");
}

TEST(bad_options_are_refused_by_name)
{
    floop_options options = {.clamp = FLOOP_CLAMP_NONE + 1};
    assert_refused(floop_create(&options), FLOOP_EINVAL, "clamp");

    const double bad_rates[] = {-60, 0.09, 10001, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad_rates); i++)
        assert_refused(floop_create(&(floop_options){.frame_hz = bad_rates[i]}), FLOOP_EINVAL,
                       "frame_hz");

    assert_refused(floop_create(&(floop_options){.long_task_ms = -1}), FLOOP_EINVAL, "long_task");
    assert_refused(floop_create(&(floop_options){.long_task_ms = NAN}), FLOOP_EINVAL, "long_task");
    assert_refused(floop_create(&(floop_options){.reserved[7] = loop}), FLOOP_EINVAL, "reserved");
}

#ifndef _WIN32 /* Windows has no limit on handles that a process could reach. */
NATIVE_TEST(create_with_no_free_descriptors_is_an_error)
{
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    const int first_free = dup(STDERR_FILENO);
    assert_true(first_free >= 0);
    close(first_free);

    floop *made = NULL;
    int refusals = 0;
    for (rlim_t spare = 0; !made && spare < 32; spare++) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)first_free + spare, before.rlim_max});
        made = floop_create(NULL);
        setrlimit(RLIMIT_NOFILE, &before);
        if (!made) {
            assert_last_error(-EMFILE, "floop_create");
            refusals++;
        }
    }
    assert_true(refusals > 0);
    assert_non_null(made);
    assert_ok(floop_destroy(made));
}
#endif

TEST(two_loops_on_one_thread_share_nothing)
{
    floop *other = floop_create(&(floop_options){.virtual_time = true});
    floop_set_timeout(other, log_time, 20, label("other"));
    floop_queue_microtask(other, log_name, label("other-microtask"));
    floop_set_timeout(loop, log_time, 10, label("ours"));
    assert_ok(floop_run(loop));
    assert_log("ours@10");
    assert_ms(floop_now(other), 0);
    assert_ok(floop_run(other));
    assert_log("other-microtask other@20");
    assert_ok(floop_destroy(other));
}

static void log_and_stop(floop *loop, void *data)
{
    floop_stop(loop);
    log_name(loop, data);
}

static void assert_stops_between_a_and_b(floop *loop)
{
    assert_ok(floop_run(loop));
    assert_log("a");
    assert_ok(floop_run(loop));
    assert_log("b");
}

TEST(stop_ends_the_run_after_the_current_callback_of_any_queue)
{
    floop_set_timeout(loop, log_and_stop, 5, label("a"));
    floop_set_timeout(loop, log_name, 5, label("b"));
    assert_stops_between_a_and_b(loop);

    floop_post_task(loop, log_and_stop, NULL, label("a"));
    floop_post_task(loop, log_name, NULL, label("b"));
    assert_stops_between_a_and_b(loop);

    floop_set_immediate(loop, log_and_stop, label("a"));
    floop_set_immediate(loop, log_name, label("b"));
    assert_stops_between_a_and_b(loop);

    floop_queue_microtask(loop, log_and_stop, label("a"));
    floop_queue_microtask(loop, log_name, label("b"));
    assert_stops_between_a_and_b(loop);

    floop_next_tick(loop, log_and_stop, label("a"));
    floop_next_tick(loop, log_name, label("b"));
    assert_stops_between_a_and_b(loop);
}

static void stop_in_frame(floop *loop, const floop_frame *frame, void *data)
{
    log_and_stop(loop, data);
}

static void stop_in_idle(floop *loop, const floop_idle *idle, void *data)
{
    log_and_stop(loop, data);
}

TEST(stop_interrupts_a_frame_or_an_idle_period)
{
    floop_request_animation_frame(loop, stop_in_frame, label("a"));
    floop_request_animation_frame(loop, log_frame, label("b"));
    assert_stops_between_a_and_b(loop);
    assert_int_equal(floop_current_frame(loop)->number, 1);

    floop_request_idle_callback(loop, stop_in_idle, 0, label("a"));
    floop_request_idle_callback(loop, log_idle, 0, label("b"));
    assert_stops_between_a_and_b(loop);
}

TEST(later_run_goes_on_in_the_phase_that_was_stopped)
{
    floop_set_immediate(loop, log_and_stop, label("first"));
    floop_set_immediate(loop, log_name, label("second"));
    assert_ok(floop_run(loop));
    floop_post_task(loop, log_name, NULL, label("task"));
    assert_ok(floop_run(loop));
    assert_log("first second task");
}

static void queue_tick_and_stop(floop *loop, void *data)
{
    floop_next_tick(loop, log_name, label("tick"));
    floop_stop(loop);
}

TEST(stop_among_microtasks_does_not_let_a_tick_overtake_them)
{
    floop_queue_microtask(loop, queue_tick_and_stop, NULL);
    floop_queue_microtask(loop, log_name, label("microtask"));
    assert_ok(floop_run(loop));
    assert_ok(floop_run(loop));
    assert_log("microtask tick");
}

TEST(stop_outside_a_run_does_nothing)
{
    floop_stop(loop);
    floop_set_timeout(loop, log_name, 5, label("a"));
    floop_set_timeout(loop, log_name, 6, label("b"));
    assert_ok(floop_run(loop));
    assert_log("a b");
}

TEST(run_for_includes_its_end_point)
{
    floop_set_timeout(loop, log_time, 100, label("at-the-end"));
    floop_set_timeout(loop, log_time, 100, label("also"));
    floop_set_timeout(loop, log_time, 100.001, label("after"));
    assert_ok(floop_run_for(loop, 100));
    assert_log("at-the-end@100 also@100");
    assert_ms(floop_now(loop), 100);
}

TEST(run_for_moves_the_clock_to_its_end_and_no_further)
{
    floop_set_timeout(loop, log_time, 100, label("timer"));
    assert_ok(floop_run_for(loop, 30));
    assert_ms(floop_now(loop), 30);
    assert_ok(floop_run_for(loop, 30));
    assert_ms(floop_now(loop), 60);
    assert_log("");
}

TEST(run_for_returns_early_when_nothing_is_left)
{
    floop_set_timeout(loop, log_time, 10, label("timer"));
    assert_ok(floop_run_for(loop, INFINITY));
    assert_log("timer@10");
    assert_ms(floop_now(loop), 10);
}

TEST(run_for_no_time_runs_what_is_due_now)
{
    const double no_time[] = {0, -5, NAN};
    floop_set_timeout(loop, log_name, 5, label("later"));
    for (size_t i = 0; i < COUNT_OF(no_time); i++) {
        floop_post_task(loop, log_name, NULL, label("task"));
        floop_set_immediate(loop, log_name, label("immediate"));
        assert_ok(floop_run_for(loop, no_time[i]));
        assert_log("task immediate");
    }
}

TEST(run_after_run_for_has_no_end_point)
{
    floop_set_timeout(loop, log_time, 100, label("timer"));
    assert_ok(floop_run_for(loop, 10));
    assert_ok(floop_run(loop));
    assert_log("timer@100");
}

TEST(run_for_ends_on_a_real_clock_whether_busy_or_asleep)
{
    loop = use_loop(NULL);
    floop_set_timeout(loop, log_name, 1e6, label("far"));
    assert_ok(floop_run_for(loop, 5));
    assert_true(floop_now(loop) >= 5);

    post_again(loop, NULL);
    assert_ok(floop_run_for(loop, 5));
    assert_true(floop_now(loop) >= 10);
    assert_log("");
}

static void misuse_the_loop(floop *loop, void *data)
{
    assert_fails(floop_run(loop), FLOOP_ENESTED, "floop_run");
    assert_fails(floop_run_for(loop, 1), FLOOP_ENESTED, "floop_run_for");
    assert_fails(floop_dispatch(loop, 1), FLOOP_ENESTED, "floop_dispatch");
    assert_fails(floop_destroy(loop), FLOOP_ENESTED, "floop_destroy");
    assert_int_equal(floop_run_until(floop_sleep(loop, 1, NULL)).error, FLOOP_ENESTED);
    log_name(loop, data);
}

static floop_result misuse_from_async(floop *loop, void *data)
{
    misuse_the_loop(loop, data);
    return floop_nothing();
}

TEST(running_or_destroying_from_a_callback_is_refused)
{
    floop_async(loop, misuse_from_async, label("async"));
    floop_queue_microtask(loop, misuse_the_loop, label("microtask"));
    floop_set_timeout(loop, misuse_the_loop, 5, label("timer"));
    floop_set_timeout(loop, log_name, 50, label("later"));
    assert_ok(floop_run(loop));
    assert_log("async microtask timer later");
}

static void run_from_release(void *loop)
{
    assert_int_not_equal(floop_run(loop), 0);
    assert_int_not_equal(floop_destroy(loop), 0);
    note("refused");
}

TEST(running_or_destroying_from_a_release_function_is_refused)
{
    const floop_id cancelled = floop_set_timeout(loop, do_nothing, 5, loop);
    assert_ok(floop_on_release(loop, cancelled, run_from_release));
    floop_cancel(loop, cancelled);

    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, loop), run_from_release);
    assert_ok(floop_run(loop));

    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, loop), run_from_release);
    destroy_loop();
    assert_log("refused refused refused");
}

#ifndef _WIN32 /* There a new handle never takes the place of a standard one. */
NATIVE_TEST(closed_standard_descriptor_is_filled_and_never_used_by_the_loop)
{
    const int saved = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    floop *other = floop_create(NULL);
    char byte;
    assert_int_equal(read(STDIN_FILENO, &byte, 1), 0);
    assert_ok(floop_destroy(other));
    dup2(saved, STDIN_FILENO);
    close(saved);
}
#endif
