/* A posted task with a promise for its result. */
#include "helpers.h"

static floop_result give_name(floop *loop, void *name)
{
    note("%s", (const char *)name);
    return floop_text(name);
}

static floop_promise *run_named(floop *loop, const char *name, floop_task_options options)
{
    floop_promise *promise = floop_run_task(loop, give_name, &options, label(name));
    log_outcome(promise, "then");
    assert_ok(floop_promise_on_release(promise, log_release));
    return promise;
}

TEST(tasks_run_in_order_and_fulfil_with_their_results)
{
    run_named(loop, "late", (floop_task_options){.delay_ms = 1});
    run_named(loop, "low", (floop_task_options){.priority = FLOOP_PRIORITY_BACKGROUND});
    post(loop, "plain", FLOOP_PRIORITY_DEFAULT, NULL);
    log_outcome((floop_run_task)(loop, give_name, NULL, label("usual")), "then");
    assert_ok(floop_run(loop));
    assert_log("plain usual then=usual low ~low then=low late ~late then=late");
    assert_ms(floop_now(loop), 1);
}

TEST(task_follows_the_priority_of_its_signal)
{
    floop_controller *controller = new_controller(loop);
    post(loop, "plain", FLOOP_PRIORITY_DEFAULT, NULL);
    run_named(loop, "raised", (floop_task_options){.signal = floop_controller_signal(controller)});
    floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING);
    assert_ok(floop_run(loop));
    assert_log("raised ~raised then=raised plain");
}

static floop_result throw_error(floop *loop, void *data)
{
    return floop_error(FLOOP_EREJECTED, "no");
}

TEST(error_rejects_and_is_blamed_on_the_task)
{
    floop_run_task(loop, throw_error, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->callback, "throw_error");
}

TEST(abort_before_the_task_starts_rejects_with_the_reason)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    run_named(loop, "queued", (floop_task_options){.signal = signal});
    run_named(loop, "delayed", (floop_task_options){.signal = signal, .delay_ms = 100});
    floop_abort_with(controller, floop_number(7));
    run_named(loop, "after", (floop_task_options){.signal = signal});
    assert_ok(floop_run(loop));
    assert_log("~queued ~delayed ~after then!EABORTED=7 then!EABORTED=7 then!EABORTED=7");
    assert_ms(floop_now(loop), 0);
}

static floop_controller *own_controller;
static floop_promise *late_owner;

static floop_result abort_self(floop *loop, void *data)
{
    floop_abort_with(own_controller, floop_number(7));
    floop_controller_release(own_controller);
    if (late_owner)
        assert_ok(floop_promise_on_release(late_owner, log_release));
    floop_queue_microtask(loop, log_name, label("microtask"));
    log_outcome(floop_yield(loop), "yield");
    note("returning");
    return tracked("result");
}

TEST(abort_during_the_task_rejects_at_once_but_keeps_its_data)
{
    for (int is_late = 0; is_late < 2; is_late++) {
        own_controller = floop_controller_create(loop);
        const floop_task_options options = {.signal = floop_controller_signal(own_controller)};
        floop_promise *promise = floop_run_task(loop, abort_self, &options, label("data"));
        log_outcome(promise, "then");
        late_owner = is_late ? promise : NULL;
        if (!is_late)
            assert_ok(floop_promise_on_release(promise, log_release));
        assert_ok(floop_run(loop));
        assert_log("returning ~result ~data then!EABORTED=7 microtask yield!EABORTED=7");
    }
}

static floop_result sleep_first(floop *loop, void *data)
{
    return floop_follow(floop_sleep(loop, 20, NULL));
}

TEST(returned_promise_is_adopted_whatever_the_signal_does_later)
{
    floop_controller *controller = new_controller(loop);
    const floop_task_options options = {.signal = floop_controller_signal(controller)};
    floop_promise *promise = floop_run_task(loop, sleep_first, &options, label("data"));
    assert_ok(floop_promise_on_release(promise, log_release));
    floop_set_timeout(loop, abort_controller, 5, controller);
    floop_set_timeout(loop, log_time, 10, label("pending"));
    assert_result(floop_run_until(promise), "=nothing");
    assert_log("pending@10 ~data");
}

TEST(destroy_rejects_a_waiting_task_and_releases_its_data)
{
    floop_promise *promise = floop_promise_retain(run_named(loop, "a", (floop_task_options){0}));
    destroy_loop();
    assert_log("~a");
    assert_result(floop_promise_result(promise), "!ECANCELED");
    floop_promise_release(promise);
}

TEST(bad_arguments_and_limits_give_a_rejected_promise)
{
    assert_refused(floop_run_task(NULL, give_name, NULL, NULL), FLOOP_EINVAL, "the loop is NULL");
    assert_contains(floop_run_until(floop_run_task(loop, NULL, NULL, NULL)).message,
                    "floop_run_task: the callback is NULL");
    run_named(loop, "priority", (floop_task_options){.priority = (floop_priority)9});
    run_named(loop, "reserved", (floop_task_options){.reserved[0] = loop});
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 1));
    post(loop, "only", FLOOP_PRIORITY_DEFAULT, NULL);
    run_named(loop, "limit", (floop_task_options){0});
    assert_ok(floop_run(loop));
    assert_log("~priority ~reserved ~limit then!EINVAL then!EINVAL then!ELIMIT only");
}
