/* The phases of a turn. */
#include "helpers.h"

struct reader {
    floop_id watch;
    floop_fn *then;
    void *data;
};

static void read_once(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    const struct reader *reader = data;
    receive_byte(fd);
    floop_cancel(loop, reader->watch);
    reader->then(loop, reader->data);
}

static struct channel *expect_io(floop *loop, struct reader *reader)
{
    struct channel *channel = new_channel(loop);
    reader->watch = floop_watch(loop, channel->ours, FLOOP_READABLE, read_once, reader);
    assert_true(reader->watch);
    return channel;
}

static void log_frame_phase(floop *loop, const floop_frame *frame, void *data)
{
    log_phase(loop, data);
}

static void log_idle_phase(floop *loop, const floop_idle *idle, void *data)
{
    log_phase(loop, data);
}

NATIVE_TEST(turn_runs_its_phases_in_order)
{
    floop_request_idle_callback(loop, log_idle_phase, 0, label("idle"));
    floop_set_immediate(loop, log_phase, label("immediate"));
    send_byte(expect_io(loop, &(struct reader){.then = log_phase, .data = label("io")})->theirs);
    floop_post_task(loop, log_phase, NULL, label("task"));
    floop_set_timeout(loop, log_phase, 0, label("timer"));
    floop_request_animation_frame(loop, log_frame_phase, label("frame"));
    floop_queue_microtask(loop, log_phase, label("microtask"));
    assert_ok(floop_advance(loop, 4));
    assert_ok(floop_run(loop));
    assert_log("microtask:none frame:frame timer:timers task:tasks io:poll immediate:check "
               "idle:idle");
    assert_int_equal(floop_current_phase(loop), FLOOP_PHASE_NONE);
}

static void interrupt_with_frame(floop *loop, void *data)
{
    floop_request_animation_frame(loop, log_frame_phase, label("frame"));
    floop_queue_microtask(loop, log_phase, label("microtask"));
}

TEST(frame_interrupts_a_phase_which_then_goes_on)
{
    floop_set_immediate(loop, interrupt_with_frame, NULL);
    floop_set_immediate(loop, log_phase, label("immediate"));
    assert_ok(floop_run(loop));
    assert_log("microtask:check frame:frame immediate:check");
}

static void set_timeouts_and_immediate(floop *loop, void *data)
{
    floop_set_timeout(loop, log_name, 0, label("timeout"));
    floop_set_timeout(loop, log_name, 0, label("timeout"));
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_advance(loop, *(const double *)data));
}

NATIVE_TEST(immediate_beats_due_timeouts_from_an_io_callback)
{
    send_byte(
        expect_io(loop, &(struct reader){.then = set_timeouts_and_immediate, .data = &(double){9}})
            ->theirs);
    assert_ok(floop_run(loop));
    assert_log("immediate timeout timeout");
}

TEST(from_main_the_timeout_is_first_only_if_its_millisecond_has_passed)
{
    loop = use_clamp(FLOOP_CLAMP_NODE);
    set_timeouts_and_immediate(loop, &(double){0.999});
    assert_ok(floop_run(loop));
    assert_log("immediate timeout timeout");

    set_timeouts_and_immediate(loop, &(double){1});
    assert_ok(floop_run(loop));
    assert_log("timeout timeout immediate");
}

TEST(timer_armed_in_the_timers_phase_waits_for_the_next_turn)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_set_timeout(loop, set_timeouts_and_immediate, 0, &(double){0});
    assert_ok(floop_run(loop));
    assert_log("immediate timeout timeout");
}

TEST(timer_that_falls_due_in_the_timers_phase_waits_for_the_next_turn)
{
    floop_set_timeout(loop, do_work, 5, &(struct work){"long", 20});
    floop_set_timeout(loop, log_name, 10, label("fell-due"));
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_advance(loop, 5));
    assert_ok(floop_run(loop));
    assert_log("long immediate fell-due");
}

static void queue_immediate_and_task(floop *loop, void *data)
{
    floop_set_immediate(loop, log_name, label("inner"));
    floop_post_task(loop, log_name, NULL, label("task"));
}

TEST(immediate_queued_in_the_check_phase_waits_for_the_next_turn)
{
    floop_set_immediate(loop, queue_immediate_and_task, NULL);
    floop_set_immediate(loop, log_name, label("second"));
    assert_ok(floop_run(loop));
    assert_log("second task inner");
}

static void complete_io(floop *loop, void *data)
{
    const struct channel *channel = data;
    send_byte(channel->theirs);
}

NATIVE_TEST(slow_io_callback_delays_the_timer_behind_it)
{
    struct reader reader = {.then = do_work, .data = &(struct work){"io", 10}};
    floop_set_timeout(loop, log_time, 100, label("timer"));
    floop_set_timeout(loop, complete_io, 95, expect_io(loop, &reader));
    assert_ok(floop_run(loop));
    assert_log("io timer@105");
}

NATIVE_TEST(poll_does_not_sleep_while_an_immediate_is_queued)
{
    loop = use_loop(NULL);
    expect_io(loop, &(struct reader){.then = log_name, .data = label("never")});
    floop_set_immediate(loop, stop_loop, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(stats_of(loop).sleeps, 0);
}

TEST(poll_sleeps_until_the_only_timer_in_one_wait)
{
    loop = use_loop(NULL);
    floop_set_timeout(loop, log_name, 300.4, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer");
    assert_int_equal(stats_of(loop).sleeps, 1);
    assert_between(stats_of(loop).asleep_ms, 1e-6, floop_now(loop));
}

TEST(cancelled_timer_does_not_wake_the_loop)
{
    loop = use_loop(NULL);
    floop_cancel(loop, floop_set_timeout(loop, log_name, 50, label("cancelled")));
    floop_set_timeout(loop, log_name, 200, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("timer");
    assert_in_range(stats_of(loop).sleeps, 0, 1);
}

TEST(tasks_phase_ends_when_its_slice_of_time_is_spent)
{
    floop_post_task(loop, do_work, NULL, &(struct work){"a", 2});
    floop_post_task(loop, do_work, NULL, &(struct work){"b", 2});
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_run(loop));
    assert_log("a immediate b");
}

static void log_count(floop *loop, void *count)
{
    note("%s", *(const int *)count < 5000 ? "among-them" : "after-them");
}

TEST(tasks_phase_ends_after_a_bounded_number_of_tasks)
{
    int count = 0;
    for (int i = 0; i < 5000; i++)
        floop_post_task(loop, count_call, NULL, &count);
    floop_set_immediate(loop, log_count, &count);
    assert_ok(floop_run(loop));
    assert_log("among-them");
    assert_int_equal(count, 5000);
}

TEST(tasks_phase_ends_when_a_timer_is_due)
{
    floop_set_timeout(loop, log_name, 4, label("timer"));
    assert_ok(floop_advance(loop, 3.85));
    floop_post_task(loop, do_work, NULL, &(struct work){"a", 0.1});
    floop_post_task(loop, do_work, NULL, &(struct work){"b", 0.1});
    floop_post_task(loop, do_work, NULL, &(struct work){"c", 0.1});
    assert_ok(floop_run(loop));
    assert_log("a b timer c");
}

TEST(timer_that_is_always_due_leaves_one_task_a_turn)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_id interval = floop_set_interval(loop, log_name, 0, label("timer"));
    post(loop, "a", FLOOP_PRIORITY_BACKGROUND, NULL);
    post(loop, "b", FLOOP_PRIORITY_BACKGROUND, NULL);
    floop_post_task(loop, cancel_id, &(floop_task_options){.priority = FLOOP_PRIORITY_BACKGROUND},
                    &interval);
    assert_ok(floop_run(loop));
    assert_log("timer a timer b timer");
}

static void never_drain(floop *loop, floop_descriptor fd, unsigned events, void *count)
{
    count_call(loop, count);
    assert_ok(floop_advance(loop, 0.25));
}

static void animate(floop *loop, const floop_frame *frame, void *count)
{
    count_call(loop, count);
    floop_request_animation_frame(loop, animate, count);
}

NATIVE_TEST(timers_and_frames_go_on_beside_a_socket_that_always_has_data)
{
    int reads = 0;
    int beats = 0;
    int frames = 0;
    const struct channel *channel = new_channel(loop);
    send_byte(channel->theirs);
    floop_watch(loop, channel->ours, FLOOP_READABLE, never_drain, &reads);
    floop_set_interval(loop, count_call, 10, &beats);
    floop_request_animation_frame(loop, animate, &frames);
    assert_ok(floop_run_for(loop, 205));
    assert_int_equal(beats, 20);
    assert_int_equal(frames, 13);
    assert_true(reads >= 800);
}

NATIVE_TEST(io_that_poll_has_no_time_for_runs_in_the_pending_phase)
{
    struct reader readers[2] = {{.then = do_work, .data = &(struct work){"slow", 5}}};
    readers[1] = (struct reader){.then = log_phase, .data = label("deferred")};
    send_byte(expect_io(loop, &readers[0])->theirs);
    send_byte(expect_io(loop, &readers[1])->theirs);
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_run(loop));
    assert_log("slow immediate deferred:pending");
}

static void work_in_pieces(floop *loop, void *data)
{
    int *left = data;
    do_work(loop, &(struct work){"piece", 15});
    if (--*left > 0)
        floop_set_timeout(loop, work_in_pieces, 0, left);
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    note("frame");
    if (frame->number < 4)
        floop_request_animation_frame(loop, draw, NULL);
}

NATIVE_TEST(input_and_frames_go_on_between_pieces_of_heavy_work)
{
    struct reader reader = {.then = log_name, .data = label("input")};
    floop_set_timeout(loop, work_in_pieces, 0, &(int){3});
    floop_set_timeout(loop, complete_io, 10, expect_io(loop, &reader));
    floop_request_animation_frame(loop, draw, NULL);
    assert_ok(floop_run(loop));
    assert_log("frame piece frame input piece frame piece frame");
}

NATIVE_TEST(endless_tasks_on_a_real_clock_starve_neither_timers_nor_io)
{
    loop = use_loop(NULL);
    post_again(loop, NULL);
    floop_set_timeout(loop, complete_io, 5, expect_io(loop, &(struct reader){.then = stop_loop}));
    assert_ok(floop_run(loop));
    assert_int_equal(stats_of(loop).watches, 0);
    assert_int_equal(stats_of(loop).sleeps, 0);
}
