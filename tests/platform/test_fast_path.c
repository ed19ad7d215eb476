/* The loop saves readings of the clock and polls, and yet is never late for a frame or a timer. */
#include <stdlib.h>

#include "support.h"
#include "tests/platform/fake.h"

enum {
    CHAIN_LENGTH = 10000,
    SEEDS = 150,
    LOAD_MS = 120,
};

static const double kernel_ticks_ms[] = {1, 4, 10};

static floop *use_kernel_tick(double ms, floop_clamp clamp)
{
    fake_set_kernel_tick(ms);
    return use_loop(&(floop_options){.clamp = clamp});
}

static void require_no_overtaking(floop *loop)
{
    const char *fault = fake_overtaking(loop);
    if (fault)
        fail_msg("at %f ms, %s", fake_now(loop), fault);
}

struct chain {
    int left;
    double cost_ms;
};

static void run_link(floop *loop, void *data)
{
    struct chain *chain = data;
    require_no_overtaking(loop);
    fake_work(loop, chain->cost_ms);
    if (--chain->left > 0)
        floop_set_immediate(loop, run_link, chain);
}

static struct fake_counts cost_of_chain(floop *loop, double cost_ms)
{
    const struct fake_counts before = fake_counts();
    floop_set_immediate(loop, run_link, &(struct chain){CHAIN_LENGTH, cost_ms});
    assert_ok(floop_run(loop));
    const struct fake_counts after = fake_counts();
    return (struct fake_counts){after.clock_readings - before.clock_readings,
                                after.looks - before.looks, after.sleeps - before.sleeps};
}

TEST(short_tasks_seldom_read_the_clock_or_poll)
{
    const struct fake_counts cost = cost_of_chain(use_kernel_tick(4, FLOOP_CLAMP_ALWAYS), 0.0001);
    assert_in_range(cost.clock_readings, 1, CHAIN_LENGTH / 100);
    assert_in_range(cost.looks, CHAIN_LENGTH / 1024, CHAIN_LENGTH / 500);
    assert_int_equal(cost.sleeps, 0);
}

TEST(longer_tasks_poll_every_half_slice)
{
    const struct fake_counts cost = cost_of_chain(use_kernel_tick(4, FLOOP_CLAMP_ALWAYS), 0.05);
    assert_in_range(cost.looks, CHAIN_LENGTH / 10 - 2, CHAIN_LENGTH / 10 + 2);
}

TEST(a_waiting_loop_sleeps_once_for_each_deadline)
{
    loop = use_kernel_tick(4, FLOOP_CLAMP_ALWAYS);
    const struct fake_counts before = fake_counts();
    floop_set_timeout(loop, log_time, 10.25, label("a"));
    floop_set_timeout(loop, log_time, 3600000, label("b"));
    assert_ok(floop_run(loop));
    assert_log("a@10.25 b@3600000");
    assert_int_equal(fake_counts().sleeps - before.sleeps, 2);
}

TEST(deadlines_that_are_close_share_a_wake_up)
{
    loop = use_kernel_tick(4, FLOOP_CLAMP_ALWAYS);
    floop_set_timeout(loop, log_time, 10, label("a"));
    floop_set_timeout(loop, log_time, 10.01, label("b"));
    floop_set_timeout(loop, log_time, 10.04, label("c"));
    assert_ok(floop_run(loop));
    assert_log("a@10 b@10.05 c@10.05");
}

static void outlast_second_timer(floop *loop, void *data)
{
    fake_work(loop, 0.1);
    floop_set_immediate(loop, log_name, label("immediate"));
}

static void outlast_first_timer(floop *loop, void *data)
{
    fake_work(loop, 1);
    floop_set_immediate(loop, outlast_second_timer, NULL);
}

/* While the first timer is due, the tripwire does not watch for the second. */
TEST(a_turn_runs_a_timer_that_fell_due_behind_another)
{
    loop = use_kernel_tick(4, FLOOP_CLAMP_NONE);
    floop_set_timeout(loop, log_name, 1, label("first"));
    floop_set_timeout(loop, log_name, 1.1, label("second"));
    floop_post_task(loop, outlast_first_timer, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("first second immediate");
}

static floop_id due_timer;

static void cancel_due_timer(floop *loop, void *data)
{
    assert_true(floop_cancel(loop, due_timer));
    fake_work(loop, 0.1);
    floop_set_immediate(loop, log_name, label("immediate"));
}

static void outlast_timer_and_cancel_it(floop *loop, void *data)
{
    fake_work(loop, 1);
    floop_set_immediate(loop, cancel_due_timer, NULL);
}

TEST(cancelling_a_due_timer_does_not_hide_the_next)
{
    loop = use_kernel_tick(4, FLOOP_CLAMP_NONE);
    due_timer = floop_set_timeout(loop, log_name, 1, label("cancelled"));
    floop_set_timeout(loop, log_name, 1.1, label("second"));
    floop_post_task(loop, outlast_timer_and_cancel_it, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("second immediate");
}

/* A random load. Its callbacks are mostly so short that the loop trusts the kernel's tick, and then
 * suddenly long. */
struct load {
    unsigned short random[3];
    int long_one_in;
    int immediates_in_200;
    floop_id last_timer;
    unsigned timers, frames;
};

static int below(struct load *load, int bound)
{
    return (int)(erand48(load->random) * bound);
}

static void act(floop *loop, struct load *load);

static void on_timer(floop *loop, void *data)
{
    struct load *load = data;
    load->timers++;
    act(loop, load);
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    struct load *load = data;
    load->frames++;
    act(loop, load);
    if (below(load, 4) > 0)
        floop_request_animation_frame(loop, on_frame, load);
}

static void act(floop *loop, struct load *load)
{
    static const double long_costs_ms[] = {0.002, 0.03, 0.2, 0.9, 3};
    static const double delays_ms[] = {0, 0.05, 0.3, 2, 9, 30};
    require_no_overtaking(loop);
    if (below(load, load->long_one_in) > 0) {
        fake_work(loop, 0.0005);
        return;
    }
    const int choice = below(load, 8);
    if (choice < 4)
        load->last_timer = floop_set_timeout(
            loop, on_timer, delays_ms[below(load, COUNT_OF(delays_ms))] * erand48(load->random),
            load);
    else if (choice == 4)
        floop_cancel(loop, load->last_timer);
    else if (choice == 5 && !floop_frame_wanted(loop))
        floop_request_animation_frame(loop, on_frame, load);
    fake_work(loop, long_costs_ms[below(load, COUNT_OF(long_costs_ms))] * erand48(load->random));
}

static floop_fn on_task;

static void on_idle(floop *loop, const floop_idle *idle, void *load)
{
    on_task(loop, load);
}

static void on_task(floop *loop, void *data)
{
    struct load *load = data;
    act(loop, load);
    const int choice = below(load, 200);
    if (choice == 0)
        floop_request_idle_callback(loop, on_idle, 0, load);
    else if (choice < load->immediates_in_200)
        floop_set_immediate(loop, on_task, load);
    else
        floop_post_task(loop, on_task, NULL, load);
}

TEST(no_frame_or_timer_is_overtaken_under_an_uneven_load)
{
    static const int odds[] = {3, 30, 300};
    unsigned timers = 0;
    unsigned frames = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct load load = {.random = {(unsigned short)seed, (unsigned short)(seed * 40503U), 7}};
        load.long_one_in = odds[below(&load, COUNT_OF(odds))];
        load.immediates_in_200 = below(&load, 200);
        loop = use_kernel_tick(kernel_ticks_ms[seed % COUNT_OF(kernel_ticks_ms)], FLOOP_CLAMP_NONE);
        for (int chains = below(&load, 3); chains >= 0; chains--)
            floop_post_task(loop, on_task, NULL, &load);
        assert_ok(floop_run_for(loop, LOAD_MS));
        destroy_loop();
        timers += load.timers;
        frames += load.frames;
    }
    assert_true(timers > SEEDS && frames > SEEDS);
}
