/* Animation frames on the timer grid, and their rank against tasks. */
#include "helpers.h"

struct animation {
    int frames_left;
    double draw_ms;
    floop_frame last;
};

static void animate(floop *loop, const floop_frame *frame, void *data)
{
    struct animation *animation = data;
    note("f@%.0f", floor(floop_now(loop)));
    animation->last = *frame;
    if (--animation->frames_left > 0)
        floop_request_animation_frame(loop, animate, animation);
    assert_ok(floop_advance(loop, animation->draw_ms));
}

TEST(no_request_no_frame)
{
    floop_cancel(loop, floop_request_animation_frame(loop, log_frame, label("cancelled")));
    floop_set_timeout(loop, do_nothing, 100, NULL);
    assert_ok(floop_run(loop));
    const floop_frame *frame = floop_current_frame(loop);
    assert_int_equal(frame->number, 0);
    assert_true(frame->time == 0 && frame->delta == 0 && frame->period == 0);
    assert_int_equal(stats_of(loop).frames, 0);
}

TEST(frames_with_no_display_run_on_a_sixty_hertz_timer_grid)
{
    struct animation animation = {.frames_left = 4, .draw_ms = 3};
    floop_request_animation_frame(loop, animate, &animation);
    assert_ok(floop_run(loop));
    assert_log("f@0 f@16 f@33 f@50");
    assert_ms(animation.last.time, 50);
    assert_ms(animation.last.delta, PERIOD);
    assert_ms(animation.last.period, PERIOD);
    assert_between(animation.last.deadline, 50.001, 50.001 + PERIOD);
    assert_int_equal(animation.last.number, 4);
    assert_int_equal(animation.last.missed, 0);
    assert_int_equal(animation.last.paced_by, FLOOP_PACED_BY_TIMER);
}

TEST(frame_rate_is_an_option_and_the_grid_does_not_drift)
{
    const double rates[] = {0.1, 59.94, 175, 10000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        struct animation animation = {.frames_left = 5001};
        loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = rates[i]});
        floop_request_animation_frame(loop, animate, &animation);
        assert_ok(floop_run(loop));
        assert_ms(animation.last.time, 5000 * 1000 / rates[i]);
    }
}

TEST(frame_on_a_rested_loop_starts_at_once_and_restarts_the_grid)
{
    struct animation animation = {.frames_left = 1};
    floop_request_animation_frame(loop, animate, &animation);
    assert_ok(floop_run(loop));

    assert_ok(floop_advance(loop, 40));
    floop_request_animation_frame(loop, animate, &animation);
    assert_ok(floop_run(loop));
    assert_ms(animation.last.delta, PERIOD);
    assert_int_equal(animation.last.missed, 0);

    floop_request_animation_frame(loop, animate, &animation);
    assert_ok(floop_run(loop));
    assert_log("f@0 f@40 f@56");
}

static void draw_slowly(floop *loop, const floop_frame *frame, void *data)
{
    assert_ptr_equal(frame, floop_current_frame(loop));
    note("%s#%d@%g", (const char *)data, (int)frame->number, frame->time);
    assert_ok(floop_advance(loop, 20));
}

TEST(callbacks_of_one_frame_run_in_order_with_one_timestamp)
{
    floop_request_animation_frame(loop, draw_slowly, label("a"));
    floop_request_animation_frame(loop, draw_slowly, label("b"));
    floop_set_timeout(loop, log_name, 5, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("a#1@0 b#1@0 timer");
}

static void cancel_one_and_request_another(floop *loop, const floop_frame *frame, void *id)
{
    cancel_id(loop, id);
    floop_request_animation_frame(loop, log_frame, label("next-frame"));
    floop_set_immediate(loop, log_name, label("between"));
}

TEST(request_in_a_frame_waits_for_the_next_and_a_cancelled_one_does_not_run)
{
    floop_id victim;
    floop_request_animation_frame(loop, cancel_one_and_request_another, &victim);
    victim = floop_request_animation_frame(loop, log_frame, label("victim"));
    floop_request_animation_frame(loop, log_frame, label("this-frame"));
    assert_ok(floop_run(loop));
    assert_log("this-frame between next-frame");
    assert_int_equal(stats_of(loop).frames, 2);
}

TEST(stall_gives_one_late_frame_that_counts_what_it_missed)
{
    struct animation animation = {.frames_left = 3};
    floop_request_animation_frame(loop, animate, &animation);
    floop_set_timeout(loop, do_work, 5, &(struct work){"stall", 2000});
    assert_ok(floop_run_for(loop, 2010));
    assert_int_equal(animation.last.missed, 119);
    assert_ms(animation.last.time, 2000);
    assert_ms(animation.last.delta, 2000);

    assert_ok(floop_run(loop));
    assert_log("f@0 stall f@2005 f@2016");
    assert_int_equal(animation.last.missed, 0);
    assert_int_equal(stats_of(loop).missed_frames, 119);
}

TEST(frame_that_falls_due_runs_after_the_current_task)
{
    floop_request_animation_frame(loop, animate, &(struct animation){.frames_left = 2});
    floop_post_task(loop, do_work, NULL, &(struct work){"long", 20});
    post(loop, "next", FLOOP_PRIORITY_DEFAULT, NULL);
    assert_ok(floop_run(loop));
    assert_log("f@0 long f@20 next");
}

static void small_task(floop *loop, void *data)
{
    do_work(loop, &(struct work){"t", 1});
    floop_post_task(loop, small_task, NULL, NULL);
}

TEST(slow_frames_leave_a_quarter_period_to_tasks)
{
    floop_request_animation_frame(loop, animate,
                                  &(struct animation){.frames_left = 3, .draw_ms = 30});
    floop_post_task(loop, small_task, NULL, NULL);
    assert_ok(floop_run_for(loop, 99));
    assert_log("f@0 t t t t t f@35 t t t t t f@70");
}

TEST(slow_frames_follow_each_other_when_no_task_waits)
{
    floop_request_animation_frame(loop, animate,
                                  &(struct animation){.frames_left = 3, .draw_ms = 30});
    assert_ok(floop_run(loop));
    assert_log("f@0 f@30 f@60");
}

TEST(slow_frames_do_not_starve_timers)
{
    floop_request_animation_frame(loop, animate,
                                  &(struct animation){.frames_left = 3, .draw_ms = 30});
    floop_set_timeout(loop, log_name, 10, label("a"));
    floop_set_timeout(loop, log_name, 40, label("b"));
    assert_ok(floop_run(loop));
    assert_log("f@0 a f@30 b f@60");
}

static void log_io(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    note("io");
    cancel_id(loop, data);
}

NATIVE_TEST(slow_frames_do_not_starve_io)
{
    const struct channel *channel = new_channel(loop);
    floop_id watch = floop_watch(loop, channel->ours, FLOOP_READABLE, log_io, &watch);
    send_byte(channel->theirs);
    floop_request_animation_frame(loop, animate,
                                  &(struct animation){.frames_left = 3, .draw_ms = 30});
    assert_ok(floop_run(loop));
    assert_log("f@0 io f@30 f@60");
}

static void note_frame_and_request(floop *loop, const floop_frame *frame, void *data)
{
    floop_request_animation_frame(loop, note_frame_and_request, NULL);
}

static void block_for_a_period(floop *loop, void *frames_before)
{
    const double until = floop_now(loop) + PERIOD + 1;
    *(uint64_t *)frames_before = stats_of(loop).frames;
    while (floop_now(loop) < until)
        continue;
}

static void expect_one_more_frame(floop *loop, void *frames_before)
{
    assert_int_equal(stats_of(loop).frames, *(uint64_t *)frames_before + 1);
    log_name(loop, label("checked"));
    floop_stop(loop);
}

TEST(one_long_task_among_many_short_is_followed_at_once_by_the_frame_on_a_real_clock)
{
    uint64_t frames_before = 0;
    loop = use_loop(NULL);
    floop_request_animation_frame(loop, note_frame_and_request, NULL);
    for (int i = 0; i < 30011; i++)
        floop_post_task(loop, do_nothing, NULL, NULL);
    floop_post_task(loop, block_for_a_period, NULL, &frames_before);
    floop_post_task(loop, expect_one_more_frame, NULL, &frames_before);
    assert_ok(floop_run(loop));
    assert_log("checked");
}

TEST(runs_of_one_rested_frame_each_do_not_starve_tasks)
{
    floop_set_timeout(loop, log_name, 10, label("timer"));
    for (int i = 0; i < 2; i++) {
        assert_ok(floop_run_until(floop_next_frame(loop, NULL)).error);
        note("frame");
        assert_ok(floop_advance(loop, 100));
    }
    assert_log("frame timer frame");
}
