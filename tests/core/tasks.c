/* Posted tasks, their priorities, and floop_should_yield. */
#include "helpers.h"

TEST(tasks_run_by_priority_and_then_by_age)
{
    post(loop, "background", FLOOP_PRIORITY_BACKGROUND, NULL);
    post(loop, "visible", FLOOP_PRIORITY_USER_VISIBLE, NULL);
    floop_post_task(loop, log_name, NULL, label("default"));
    post(loop, "visible-too", FLOOP_PRIORITY_USER_VISIBLE, NULL);
    post(loop, "blocking", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    assert_ok(floop_run(loop));
    assert_log("blocking visible default visible-too background");
}

static void post_urgent(floop *loop, void *data)
{
    post(loop, "urgent", FLOOP_PRIORITY_USER_BLOCKING, NULL);
}

TEST(urgent_task_overtakes_those_already_waiting)
{
    floop_post_task(loop, post_urgent, NULL, NULL);
    post(loop, "waiting", FLOOP_PRIORITY_DEFAULT, NULL);
    assert_ok(floop_run(loop));
    assert_log("urgent waiting");
}

TEST(priorities_order_posted_tasks_only)
{
    floop_set_immediate(loop, log_name, label("immediate"));
    post(loop, "background", FLOOP_PRIORITY_BACKGROUND, NULL);
    post(loop, "blocking", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    floop_set_timeout(loop, log_name, 0, label("timer"));
    assert_ok(floop_advance(loop, 4));
    assert_ok(floop_run(loop));
    assert_log("timer blocking background immediate");
}

TEST(task_follows_its_signal_unless_it_has_a_priority_of_its_own)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
    post(loop, "follows", FLOOP_PRIORITY_DEFAULT, signal);
    post(loop, "fixed", FLOOP_PRIORITY_USER_VISIBLE, signal);
    assert_ok(floop_run(loop));
    assert_log("fixed follows");

    post(loop, "fixed", FLOOP_PRIORITY_USER_VISIBLE, signal);
    post(loop, "follows", FLOOP_PRIORITY_DEFAULT, signal);
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING));
    assert_ok(floop_run(loop));
    assert_log("follows fixed");
}

TEST(priority_change_keeps_age)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    post(loop, "1", FLOOP_PRIORITY_DEFAULT, signal);
    post(loop, "2", FLOOP_PRIORITY_BACKGROUND, NULL);
    post(loop, "3", FLOOP_PRIORITY_DEFAULT, signal);
    post(loop, "4", FLOOP_PRIORITY_BACKGROUND, NULL);
    post(loop, "5", FLOOP_PRIORITY_DEFAULT, signal);
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING));
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
    assert_ok(floop_run(loop));
    assert_log("1 2 3 4 5");
}

TEST(abort_cancels_a_task_and_refuses_later_ones)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_on_release(loop, post(loop, "early", FLOOP_PRIORITY_BACKGROUND, signal), log_release);
    floop_post_task(loop, log_name, &(floop_task_options){.signal = signal, .delay_ms = 9},
                    label("delayed"));
    assert_ok(floop_abort(controller));
    assert_refused(post(loop, "late", FLOOP_PRIORITY_DEFAULT, signal), FLOOP_EABORTED,
                   "floop_post_task");
    assert_ok(floop_run(loop));
    assert_log("~early");
    assert_ms(floop_now(loop), 0);
}

TEST(delayed_task_is_not_clamped_and_runs_in_the_tasks_phase)
{
    floop_post_task(loop, log_time, &(floop_task_options){.delay_ms = 0.5}, label("a"));
    floop_post_task(loop, log_phase, &(floop_task_options){.delay_ms = 0.5}, label("b"));
    floop_post_task(loop, log_time, &(floop_task_options){.delay_ms = NAN}, label("nan"));
    floop_post_task(loop, log_time, &(floop_task_options){.delay_ms = -1}, label("negative"));
    assert_ok(floop_run(loop));
    assert_log("nan@0 negative@0 a@0.5 b:tasks");
}

TEST(delayed_task_joins_the_back_of_its_queue)
{
    floop_post_task(loop, log_name, &(floop_task_options){.delay_ms = 1}, label("delayed"));
    floop_post_task(loop, log_name,
                    &(floop_task_options){.delay_ms = 2, .priority = FLOOP_PRIORITY_USER_BLOCKING},
                    label("delayed-urgent"));
    post(loop, "prompt", FLOOP_PRIORITY_DEFAULT, NULL);
    assert_ok(floop_advance(loop, 2));
    assert_ok(floop_run(loop));
    assert_log("delayed-urgent prompt delayed");
}

TEST(delayed_task_takes_the_priority_that_its_signal_has_by_then)
{
    floop_controller *controller = new_controller(loop);
    const floop_task_options options = {.signal = floop_controller_signal(controller),
                                        .delay_ms = 5};
    floop_post_task(loop, log_time, &options, label("delayed"));
    floop_post_task(loop, log_time, &(floop_task_options){.delay_ms = 4}, label("plain"));
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING));
    assert_ok(floop_run_for(loop, 1));
    assert_ok(floop_advance(loop, 4));
    assert_ok(floop_run(loop));
    assert_log("delayed@5 plain@5");
}

TEST(bad_task_options_are_refused)
{
    const floop_priority unknown = FLOOP_PRIORITY_BACKGROUND + 1;
    assert_refused(post(loop, "a", unknown, NULL), FLOOP_EINVAL, "priority");
    assert_fails(floop_set_priority(new_controller(loop), unknown), FLOOP_EINVAL, "priority");
    assert_refused(floop_post_task(loop, do_nothing, &(floop_task_options){.reserved[3] = loop}, 0),
                   FLOOP_EINVAL, "reserved");
    assert_false(floop_is_alive(loop));
}

static void work_until_told_to_yield(floop *loop, void *data)
{
    while (!floop_should_yield(loop) && floop_now(loop) < 100)
        assert_ok(floop_advance(loop, 0.5));
    log_time(loop, label("yield"));
}

TEST(should_yield_once_io_has_waited_five_ms)
{
    floop_post_task(loop, work_until_told_to_yield, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("yield@5");
}

TEST(should_yield_once_a_timer_is_due)
{
    floop_set_timeout(loop, do_nothing, 4, NULL);
    floop_post_task(loop, work_until_told_to_yield, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("yield@4");
}

static void request_frame_and_work(floop *loop, void *data)
{
    floop_request_animation_frame(loop, log_frame, label("frame"));
    work_until_told_to_yield(loop, NULL);
}

TEST(should_yield_once_a_frame_is_due)
{
    floop_post_task(loop, request_frame_and_work, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("yield@0 frame");
}

static void post_each_priority(floop *loop, void *data)
{
    for (floop_priority priority = FLOOP_PRIORITY_BACKGROUND; priority; priority--) {
        floop_post_task(loop, do_nothing, &(floop_task_options){.priority = priority}, NULL);
        note("%s", floop_should_yield(loop) ? "yes" : "no");
    }
}

TEST(should_yield_only_to_a_task_of_higher_priority)
{
    floop_post_task(loop, post_each_priority, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("no no yes");

    floop_post_task(loop, post_each_priority,
                    &(floop_task_options){.priority = FLOOP_PRIORITY_BACKGROUND}, NULL);
    assert_ok(floop_run(loop));
    assert_log("no yes yes");
}
