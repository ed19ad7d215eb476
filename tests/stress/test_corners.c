/* Corners that random programs reach only now and then, each as a small test. */
#include "support.h"

static void set_timer_and_work(floop *loop, void *data)
{
    floop_set_timeout(loop, log_name, 0, label("second"));
    floop_advance(loop, 60);
}

TEST(run_for_runs_a_timer_that_an_overrunning_timer_has_set_for_now)
{
    loop = use_loop(&(floop_options){.virtual_time = true, .clamp = FLOOP_CLAMP_NONE});
    floop_set_timeout(loop, set_timer_and_work, 0, NULL);
    assert_ok(floop_run_for(loop, 3));
    assert_log("second");
}

static void note_deadline(floop *loop, const floop_idle *idle, void *data)
{
    note("%g", idle->deadline);
}

TEST(an_idle_callbacks_own_timeout_does_not_cut_its_deadline)
{
    floop_request_idle_callback(loop, note_deadline, 5, NULL);
    assert_ok(floop_run(loop));
    assert_log("50");
}

static void cancel_itself(floop *loop, void *id)
{
    note("%d", floop_cancel(loop, *(const floop_id *)id));
}

TEST(an_abort_listener_that_cancels_itself_prevents_nothing)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_id id = floop_on_abort(floop_controller_signal(controller), cancel_itself, &id);
    assert_ok(floop_abort(controller));
    assert_log("0");
    floop_controller_release(controller);
}

static void abort_scene(void *controller)
{
    assert_ok(floop_abort(controller));
}

static floop_result borrow_a_signal_and_a_value(floop *loop, void *controller)
{
    floop_signal_any(loop, FLOOP_SIGNALS(floop_controller_signal(controller)));
    floop_resolved(loop, floop_pointer(controller, abort_scene));
    return floop_nothing();
}

TEST(a_release_function_may_abort_the_source_of_a_signal_that_is_being_freed)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_async(loop, borrow_a_signal_and_a_value, controller);
    assert_true(floop_signal_aborted(floop_controller_signal(controller)));
    floop_controller_release(controller);
}

static void try_to_reenter(void *loop)
{
    assert_int_equal(floop_run(loop), FLOOP_ENESTED);
    assert_int_equal(floop_destroy(loop), FLOOP_ENESTED);
    assert_int_equal(floop_await(floop_yield(loop)).error, FLOOP_EAWAIT);
    note("refused");
}

static floop_result drop_values(floop *loop, void *data)
{
    floop_promise *promise = floop_promise_create(loop);
    assert_ok(floop_resolve(promise, floop_pointer(loop, try_to_reenter)));
    assert_ok(floop_resolve(promise, floop_pointer(loop, try_to_reenter)));
    floop_promise_release(promise);
    return floop_nothing();
}

TEST(a_values_release_function_can_neither_run_destroy_nor_await)
{
    drop_values(loop, NULL);
    assert_log("refused refused");
    floop_async(loop, drop_values, NULL);
    assert_log("refused refused");
}
