/* The real clock and virtual time. */
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "helpers.h"

static double monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

NATIVE_TEST(real_clock_is_read_at_each_call_and_counts_from_its_origin)
{
    const double before_create = monotonic_ms();
    loop = use_loop(NULL);
    assert_between(floop_time_origin(loop), before_create, monotonic_ms());

    usleep(2000);
    const double before = monotonic_ms();
    const double now = floop_time_origin(loop) + floop_now(loop);
    assert_between(now, before - 0.001, monotonic_ms() + 0.001);
}

TEST(virtual_time_starts_at_zero_and_moves_only_when_told)
{
    usleep(1000);
    assert_true(floop_now(loop) == 0);
    assert_true(floop_time_origin(loop) == 0);
    assert_ok(floop_advance(loop, 0.25));
    assert_ok(floop_advance(loop, 0));
    assert_true(floop_now(loop) == 0.25);
}

TEST(virtual_time_jumps_to_the_next_deadline)
{
    floop_set_timeout(loop, log_time, 86400000, label("tomorrow"));
    floop_set_timeout(loop, log_time, 12.345, label("soon"));
    assert_ok(floop_run(loop));
    assert_log("soon@12.345 tomorrow@86400000");
}

TEST(advance_refuses_to_go_back_or_to_move_a_real_clock)
{
    assert_fails(floop_advance(loop, -1), FLOOP_EINVAL, "floop_advance");
    assert_fails(floop_advance(loop, NAN), FLOOP_EINVAL, "floop_advance");
    assert_ms(floop_now(loop), 0);
    assert_fails(floop_advance(use_loop(NULL), 1), FLOOP_EINVAL, "virtual");
}

TEST(clock_saturates_and_timers_still_fire)
{
    for (int i = 0; i < 10; i++)
        assert_ok(floop_advance(loop, INFINITY));
    const double end_of_time = floop_now(loop);
    assert_between(end_of_time, 1e12, 1e13);
    floop_set_timeout(loop, log_name, INFINITY, label("last"));
    assert_ok(floop_run(loop));
    assert_log("last");
    assert_true(floop_now(loop) >= end_of_time);
}

static void release_hold(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    log_time(loop, label("io"));
    cancel_id(loop, data);
    assert_ok(floop_hold_clock(loop, false));
}

static void *send_soon(void *channel)
{
    usleep(20000);
    send(((struct channel *)channel)->theirs, "x", 1, 0);
    return NULL;
}

NATIVE_TEST(held_clock_waits_for_real_io)
{
    struct channel *channel = new_channel(loop);
    pthread_t sender;
    assert_ok(pthread_create(&sender, NULL, send_soon, channel));
    floop_id watch = floop_watch(loop, channel->ours, FLOOP_READABLE, release_hold, &watch);
    floop_set_timeout(loop, log_time, 5, label("timer"));

    assert_ok(floop_hold_clock(loop, true));
    assert_ok(floop_hold_clock(loop, true));
    assert_ok(floop_hold_clock(loop, false));
    assert_ok(floop_run(loop));
    assert_log("io@0 timer@5");
    pthread_join(sender, NULL);
}

TEST(held_clock_still_moves_by_advance)
{
    assert_ok(floop_hold_clock(loop, true));
    floop_set_timeout(loop, log_time, 5, label("timer"));
    assert_ok(floop_advance(loop, 7));
    assert_ok(floop_run(loop));
    assert_log("timer@7");
}

TEST(letting_go_of_a_clock_that_is_not_held_is_refused)
{
    assert_fails(floop_hold_clock(loop, false), FLOOP_EINVAL, "floop_hold_clock");
    floop_set_timeout(loop, log_time, 5, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer@5");
}

TEST(real_clock_ignores_holds)
{
    loop = use_loop(NULL);
    assert_ok(floop_hold_clock(loop, true));
    floop_set_timeout(loop, log_name, 0, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer");
}

static void immediate_again(floop *loop, void *count)
{
    count_call(loop, count);
    floop_set_immediate(loop, immediate_again, count);
}

TEST(endless_chain_of_tasks_cannot_hold_virtual_time_still)
{
    floop_fn *const chains[] = {post_again, immediate_again};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        int count = 0;
        loop = use_clamp(FLOOP_CLAMP_ALWAYS);
        chains[i](loop, &count);
        floop_set_timeout(loop, stop_loop, 500, NULL);
        assert_ok(floop_run(loop));
        assert_ms(floop_now(loop), 500);
        assert_in_range(count, 100000, 102100);
    }
}

TEST(endless_chain_of_tasks_cannot_hang_run_for)
{
    int count = 0;
    post_again(loop, &count);
    assert_ok(floop_run_for(loop, 10));
    assert_ms(floop_now(loop), 10);
    assert_true(count >= 100000);
}

static void tick_again(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, 0.001));
    floop_next_tick(loop, tick_again, NULL);
}

TEST(endless_ticks_that_take_time_cannot_hang_run_for_and_do_not_lose_their_rank)
{
    floop_next_tick(loop, tick_again, NULL);
    floop_set_immediate(loop, log_name, label("starved"));
    assert_ok(floop_run_for(loop, 10));
    assert_between(floop_now(loop), 10, 12);
    assert_ok(floop_run_for(loop, 10));
    assert_log("");
}

TEST(interval_of_zero_cannot_hold_virtual_time_still)
{
    int count = 0;
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_set_interval(loop, count_call, 0, &count);
    floop_set_timeout(loop, stop_loop, 10, NULL);
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 10);
    assert_true(count >= 100000);
}

TEST(interval_of_zero_cannot_hang_run_for)
{
    int count = 0;
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_set_interval(loop, count_call, 0, &count);
    assert_ok(floop_run_for(loop, 10));
    assert_ms(floop_now(loop), 10);
}

static void draw_for_20_ms(floop *loop, const floop_frame *frame, void *data)
{
    assert_ok(floop_advance(loop, 20));
    floop_request_animation_frame(loop, draw_for_20_ms, NULL);
}

TEST(endless_chain_of_tasks_after_a_slow_frame_cannot_hang_run_for)
{
    floop_request_animation_frame(loop, draw_for_20_ms, NULL);
    floop_post_task(loop, post_again, NULL, NULL);
    assert_ok(floop_run_for(loop, 30));
    assert_int_equal(stats_of(loop).frames, 2);
}

TEST(run_for_includes_a_delayed_task_at_its_end_point_even_when_late)
{
    struct work task = {"task", 2};
    floop_set_timeout(loop, do_work, 9, &(struct work){"late", 2});
    for (int i = 0; i < 3; i++)
        floop_post_task(loop, do_work, &(floop_task_options){.delay_ms = 10}, &task);
    floop_set_timeout(loop, log_name, 20, label("past the end"));
    assert_ok(floop_run_for(loop, 10));
    assert_log("late task task task");
}
