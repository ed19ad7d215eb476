/* Destroying a loop with work pending. */

#include "helpers.h"

static void count_on_release(floop *loop, floop_id id)
{
    assert_ok(floop_on_release(loop, id, count_release));
}

static void never_called(floop *loop, void *data)
{
    note("called");
}

static floop_result never_reacts(floop *loop, floop_result result, void *data)
{
    note("called");
    return result;
}

NATIVE_TEST(destroy_runs_each_release_function_once_and_no_other_callback)
{
    int released = 0;
    floop_signal *signal = floop_controller_signal(new_controller(loop));
    floop_sender *sender = floop_sender_create(loop);
    count_on_release(loop, floop_set_interval(loop, never_called, 5, &released));
    count_on_release(loop, floop_post_task(loop, never_called,
                                           &(floop_task_options){.signal = signal}, &released));
    count_on_release(loop, floop_on_abort(signal, never_called, &released));
    count_on_release(loop, floop_listen(new_target(loop), "key", log_event, NULL, &released));
    count_on_release(
        loop, floop_watch(loop, new_channel(loop)->ours, FLOOP_WRITABLE, log_ready, &released));
    floop_queue_microtask_owned(loop, never_called, &released, count_release);
    floop_next_tick_owned(loop, never_called, &released, count_release);
    floop_send_owned(sender, never_called, &released, count_release);
    floop_sender_release(sender);

    floop_promise *inputs[] = {
        floop_resolved(loop, floop_pointer(&released, count_release)),
        rejected_with(loop, 1),
        new_promise(loop),
        floop_sleep(loop, 5, floop_signal_timeout(loop, 1)),
        floop_next_frame(loop, signal),
        floop_yield(loop),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        floop_promise_on_release(floop_finally(inputs[i], never_reacts, &released), count_release);
    floop_all(loop, inputs, COUNT_OF(inputs));

    assert_ok(floop_advance(loop, 100));
    destroy_loop();
    assert_int_equal(released, 9 + COUNT_OF(inputs));
    assert_log("");
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

TEST(destroying_null_is_harmless)
{
    assert_ok(floop_destroy(NULL));
}

static floop_result unwind(floop *loop, void *promise)
{
    char *held = strdup("freed on the way out");
    floop_resolved(loop, tracked("borrowed"));
    const floop_result result = log_result(loop, floop_await(promise), label("resumed"));
    free(held);
    return result;
}

TEST(suspended_function_resumes_with_cancelled_whatever_it_awaits)
{
    for (int awaited = 0; awaited < 4; awaited++) {
        loop = use_clamp(FLOOP_CLAMP_ALWAYS);
        floop_promise *promises[] = {new_promise(loop), fulfilled_with(loop, 1),
                                     floop_sleep(loop, 5, NULL),
                                     floop_next_event(new_target(loop), "key", NULL)};
        floop_async(loop, unwind, promises[awaited]);
        destroy_loop();
        assert_log("resumed!ECANCELED ~borrowed");
    }
}

TEST(function_whose_promise_can_never_settle_still_unwinds)
{
    floop_promise *promise = floop_promise_create(loop);
    floop_async(loop, unwind, promise);
    floop_promise_release(promise);
    assert_ok(floop_run(loop));
    destroy_loop();
    assert_log("resumed!ECANCELED ~borrowed");
}

static floop_result inner(floop *loop, void *parents_local)
{
    const floop_result result = floop_await(floop_sleep(loop, 5, NULL));
    note("inner-sees-%s", (const char *)parents_local);
    return result;
}

static floop_result outer(floop *loop, void *data)
{
    char local[] = "local";
    return log_result(loop, floop_await(floop_async(loop, inner, local)), data);
}

TEST(awaited_function_unwinds_before_the_one_whose_locals_it_uses)
{
    floop_promise_on_release(floop_async(loop, outer, label("outer")), log_release);
    destroy_loop();
    assert_log("inner-sees-local outer!ECANCELED ~outer");
}

static floop_result ignore_cancellation(floop *loop, void *data)
{
    int *awaits = data;
    floop_resolved(loop, tracked("borrowed"));
    while (++*awaits < 1000)
        assert_int_equal(floop_await(floop_sleep(loop, 5, NULL)).error, FLOOP_ECANCELED);
    return floop_nothing();
}

static void log_data_released(void *data)
{
    note("~data");
}

TEST(function_that_keeps_awaiting_is_abandoned_and_leaks_nothing)
{
    int awaits = 0;
    floop_promise_on_release(floop_async(loop, ignore_cancellation, &awaits), log_data_released);
    destroy_loop();
    assert_in_range(awaits, 101, 102);
    const char *log = take_log();
    assert_contains(log, "~borrowed");
    assert_contains(log, "~data");
    assert_int_equal(strlen(log), strlen("~borrowed ~data"));
}

TEST(what_the_program_created_can_be_asked_and_released_after_destroy)
{
    floop_promise *settled = floop_promise_create(loop);
    floop_promise *pending = floop_promise_create(loop);
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *timeout = floop_signal_retain(floop_signal_timeout(loop, 5));
    floop_signal *any = floop_signal_retain(floop_signal_any(loop, FLOOP_SIGNALS(timeout)));
    floop_target *target = floop_target_create(loop);
    floop_resolve(settled, tracked("value"));
    destroy_loop();

    assert_fails(floop_resolve(pending, tracked("late")), FLOOP_ECANCELED, "floop_resolve");
    assert_refused(floop_then(settled, log_result, NULL, NULL), FLOOP_ECANCELED, "floop_then");
    assert_int_equal(floop_run_until(pending).error, FLOOP_ECANCELED);
    assert_fails(floop_abort(controller), FLOOP_ECANCELED, "floop_abort");
    assert_refused(floop_on_abort(any, do_nothing, NULL), FLOOP_ECANCELED, "floop_on_abort");
    assert_refused(floop_listen(target, "key", log_event, NULL, NULL), FLOOP_ECANCELED, "listen");
    assert_fails(floop_dispatch_event(target, "key", floop_nothing()), FLOOP_ECANCELED, "event");

    floop_promise_release(settled);
    floop_promise_release(pending);
    floop_controller_release(controller);
    floop_signal_release(timeout);
    floop_signal_release(any);
    floop_target_release(target);
    const char *log = take_log();
    assert_contains(log, "~value");
    assert_contains(log, "~late");
}

static void wake_nobody(void *data)
{
}

static void use_what_opens_descriptors(void)
{
    floop *loop = use_loop(NULL);
    assert_ok(floop_set_wake_callback(loop, wake_nobody, NULL));
    floop_sender_release(floop_sender_create(loop));
    assert_ok(floop_trace_start(loop, temp_path("trace.json")));
    assert_ok(floop_run_until(floop_sleep(loop, 1, NULL)).error);
    destroy_loop();
}

TEST(destroy_closes_every_descriptor_that_the_loop_opened)
{
    destroy_loop();
#ifdef _WIN32 /* The system's own pool of threads starts when a timer first rings, and stays. */
    use_what_opens_descriptors();
#endif
    const int before = count_descriptors();
    for (int round = 0; round < 3; round++)
        use_what_opens_descriptors();
    assert_int_equal(count_descriptors(), before);
}
