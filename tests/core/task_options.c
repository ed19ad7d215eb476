/* Saving a task's priority and signal, and going on with them from another callback. */
#include "helpers.h"

static void save(floop *loop, void *data)
{
    floop_task_options *saved = data;
    assert_ok(floop_get_task_options(loop, saved));
    floop_signal_retain(saved->signal);
}

static floop_task_options saved_by_task(floop *loop, floop_priority priority, floop_signal *signal)
{
    floop_task_options saved = {.reserved[0] = loop};
    const floop_task_options options = {.priority = priority, .signal = signal, .delay_ms = 1};
    floop_post_task(loop, save, &options, &saved);
    assert_ok(floop_run(loop));
    return saved;
}

static void yield_among_tasks(floop *loop, void *data)
{
    post(loop, "blocking", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    post(loop, "visible", FLOOP_PRIORITY_USER_VISIBLE, NULL);
    log_outcome(floop_yield(loop), "yield");
}

static void resume(floop *loop, void *saved)
{
    assert_ok(floop_call_as_task(loop, yield_among_tasks, saved, NULL));
}

static void resume_from_timer(floop *loop, floop_task_options *saved)
{
    floop_set_timeout(loop, resume, 5, saved);
    assert_ok(floop_run(loop));
}

TEST(restored_priority_goes_on_following_its_signal)
{
    floop_controller *controller = new_controller(loop);
    floop_task_options saved =
        saved_by_task(loop, FLOOP_PRIORITY_DEFAULT, floop_controller_signal(controller));
    floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING);
    resume_from_timer(loop, &saved);
    assert_log("yield=nothing blocking visible");
    floop_abort_with(controller, floop_number(7));
    resume_from_timer(loop, &saved);
    assert_log("yield!EABORTED=7 blocking visible");
    floop_signal_release(saved.signal);
}

TEST(restored_priority_stays_fixed_if_it_was)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signals[] = {NULL, floop_controller_signal(controller)};
    floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        floop_task_options saved = saved_by_task(loop, FLOOP_PRIORITY_BACKGROUND, signals[i]);
        assert_ptr_equal(saved.signal, signals[i]);
        resume_from_timer(loop, &saved);
        assert_log("blocking visible yield=nothing");
        floop_signal_release(saved.signal);
    }
}

static void log_priority(floop *loop, void *name)
{
    floop_task_options options;
    assert_ok(floop_get_task_options(loop, &options));
    note("%s=%d", (const char *)name, (int)options.priority);
}

static void log_here_and_in_microtask(floop *loop, void *name)
{
    log_priority(loop, name);
    floop_queue_microtask(loop, log_priority, name);
}

static void nest(floop *loop, void *data)
{
    const floop_task_options urgent = {.priority = FLOOP_PRIORITY_USER_BLOCKING};
    assert_ok(floop_call_as_task(loop, log_here_and_in_microtask, &urgent, label("inner")));
    assert_ok((floop_call_as_task)(loop, log_priority, NULL, label("plain")));
    log_here_and_in_microtask(loop, label("outer"));
}

TEST(options_reach_microtasks_and_end_with_the_call)
{
    log_priority(loop, label("main"));
    floop_post_task(loop, nest, &(floop_task_options){.priority = FLOOP_PRIORITY_BACKGROUND}, NULL);
    assert_ok(floop_run(loop));
    assert_log("main=0 inner=1 plain=2 outer=3 inner=1 outer=3");
}

static void release_then_yield(floop *loop, void *controller)
{
    floop_entry entry;
    assert_int_equal(floop_call_stack(loop, &entry, 1), 1);
    note("%s:%s", entry.name, floop_kind_name(entry.kind));
    floop_controller_release(controller);
    assert_fails(floop_run(loop), FLOOP_ENESTED, "floop_run");
    log_outcome(floop_yield(loop), "yield");
}

TEST(call_holds_its_signal_and_has_an_entry_on_the_stack)
{
    floop_controller *controller = floop_controller_create(loop);
    const floop_task_options options = {.signal = floop_controller_signal(controller)};
    assert_ok(floop_call_as_task(loop, release_then_yield, &options, controller));
    assert_ok(floop_run(loop));
    assert_log("release_then_yield:task yield=nothing");
}

TEST(bad_arguments_are_refused)
{
    floop *other = floop_create(NULL);
    const floop_task_options foreign = {.signal = floop_signal_timeout(other, 5)};
    const floop_task_options delayed = {.delay_ms = 1};
    assert_fails(floop_call_as_task(loop, log_name, &foreign, NULL), FLOOP_EINVAL, "another loop");
    assert_fails(floop_call_as_task(loop, log_name, &delayed, NULL), FLOOP_EINVAL, "no delay");
    assert_fails(floop_call_as_task(loop, NULL, NULL, NULL), FLOOP_EINVAL, "the callback");
    assert_fails(floop_get_task_options(loop, NULL), FLOOP_EINVAL, "floop_get_task_options");
    assert_fails(floop_get_task_options(NULL, NULL), FLOOP_EINVAL, "the loop is NULL");
    assert_ok(floop_destroy(other));
}

static void yield_once(floop *loop, void *data)
{
    note("first");
    log_outcome(floop_yield(loop), "yield");
}

TEST(yield_inside_a_timer_waits_for_the_other_due_timers)
{
    floop_set_timeout(loop, yield_once, 5, NULL);
    floop_set_timeout(loop, log_name, 5, label("second"));
    floop_set_timeout(loop, log_name, 6, label("later"));
    assert_ok(floop_run(loop));
    assert_log("first second yield=nothing later");
}
