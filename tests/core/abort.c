/* Controllers and signals. */
#include <pthread.h>
#include <sched.h>

#include "helpers.h"

static floop_signal *signal_of(floop_controller *controller)
{
    return floop_controller_signal(controller);
}

TEST(signal_keeps_the_reason_of_its_first_abort)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = signal_of(controller);
    assert_false(floop_signal_aborted(signal));
    assert_result(floop_signal_reason(signal), "=nothing");
    floop_on_abort(signal, log_name, label("heard"));
    assert_false(floop_is_alive(loop));

    assert_ok(floop_abort(controller));
    assert_log("heard");
    assert_ok(floop_abort_with(controller, tracked("second")));
    assert_log("~second");
    assert_true(floop_signal_aborted(signal));
    assert_result(floop_signal_reason(signal), "!EABORTED");
    assert_non_null(floop_signal_reason(signal).message);
    assert_refused(floop_on_abort(signal, log_name, label("late")), FLOOP_EABORTED, "on_abort");
}

TEST(own_reason_is_kept_if_an_error_and_carried_if_a_value)
{
    floop_controller *with_error = new_controller(loop);
    floop_abort_with(with_error, floop_error(-EIO, "unplugged"));
    assert_result(floop_signal_reason(signal_of(with_error)), "!EIO");

    floop_controller *with_value = floop_controller_create(loop);
    floop_abort_with(with_value, tracked("reason"));
    assert_result(floop_signal_reason(signal_of(with_value)), "!EABORTED=pointer");
    floop_controller_release(with_value);
    assert_log("~reason");
}

TEST(one_abort_cancels_a_whole_scene)
{
    int releases = 0;
    floop_controller *scene = new_controller(loop);
    const floop_id ids[] = {
        floop_set_timeout(loop, count_call, 5, &releases),
        floop_set_interval(loop, count_call, 5, &releases),
        floop_set_immediate(loop, count_call, &releases),
        floop_post_task(loop, count_call, NULL, &releases),
        floop_request_animation_frame(loop, log_frame, &releases),
        floop_request_idle_callback(loop, log_idle, 5, &releases),
        floop_listen(new_target(loop), "key", log_event, NULL, &releases),
    };
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        assert_ok(floop_bind(loop, ids[i], signal_of(scene)));
        assert_ok(floop_on_release(loop, ids[i], count_release));
    }
    floop_abort(scene);
    assert_int_equal(releases, COUNT_OF(ids));
    assert_false(floop_is_alive(loop));
}

static floop_id bound_timer(floop *loop, const char *name, floop_signal *signal)
{
    const floop_id id = floop_set_timeout(loop, log_name, 5, label(name));
    assert_ok(floop_on_release(loop, id, log_release));
    assert_ok(floop_bind(loop, id, signal));
    return id;
}

TEST(binding_to_an_aborted_signal_cancels_now_and_to_null_does_nothing)
{
    floop_controller *controller = new_controller(loop);
    floop_abort(controller);
    const floop_id stale = bound_timer(loop, "late", signal_of(controller));
    bound_timer(loop, "unbound", NULL);
    assert_ok(floop_run(loop));
    assert_log("~late unbound ~unbound");
    assert_fails(floop_bind(loop, stale, signal_of(new_controller(loop))), FLOOP_ESTALE, "bind");
}

TEST(id_may_be_bound_to_several_signals)
{
    floop_controller *first = new_controller(loop);
    floop_controller *second = new_controller(loop);
    const floop_id id = bound_timer(loop, "a", signal_of(first));
    assert_ok(floop_bind(loop, id, signal_of(second)));
    assert_ok(floop_bind(loop, id, signal_of(second)));
    floop_abort(second);
    assert_log("~a");
    floop_set_timeout(loop, log_name, 5, label("unrelated"));
    floop_abort(first);
    assert_ok(floop_run(loop));
    assert_log("unrelated");
}

TEST(releasing_a_controller_does_not_abort)
{
    floop_controller *controller = floop_controller_create(loop);
    bound_timer(loop, "a", signal_of(controller));
    floop_signal *signal = floop_signal_retain(signal_of(controller));
    floop_controller_release(controller);
    assert_ok(floop_run(loop));
    assert_log("a ~a");
    assert_false(floop_signal_aborted(signal));
    floop_signal_release(signal);
}

static void log_whether_aborted(floop *loop, void *signal)
{
    note("%s", floop_signal_aborted(signal) ? "already-aborted" : "not-yet");
}

TEST(abort_cancels_then_runs_listeners_then_does_the_same_for_dependents)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *dependent = floop_signal_any(loop, FLOOP_SIGNALS(signal_of(controller)));
    floop_on_abort(dependent, log_name, label("dependent"));
    bound_timer(loop, "dependents-timer", dependent);
    floop_on_abort(signal_of(controller), log_name, label("first"));
    floop_cancel(loop, floop_on_abort(signal_of(controller), log_name, label("removed")));
    floop_on_abort(signal_of(controller), log_whether_aborted, dependent);
    bound_timer(loop, "timer", signal_of(controller));
    floop_abort(controller);
    assert_log("~timer first already-aborted ~dependents-timer dependent");
}

static void release_controller(floop *loop, void *controller)
{
    floop_abort(controller);
    floop_controller_release(controller);
}

TEST(abort_listener_may_abort_again_and_release_the_controller)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_on_abort(signal_of(controller), release_controller, controller);
    floop_on_abort(signal_of(controller), log_name, label("next"));
    assert_ok(floop_abort(controller));
    assert_log("next");
}

TEST(any_takes_the_first_reason_and_works_after_its_loan_has_ended)
{
    floop_controller *a = new_controller(loop);
    floop_controller *b = new_controller(loop);
    floop_signal *inner = floop_signal_any(loop, FLOOP_SIGNALS(signal_of(a), signal_of(b)));
    floop_signal *outer = floop_signal_any(loop, FLOOP_SIGNALS(inner, signal_of(b)));
    log_outcome(floop_sleep(loop, 100, outer), "sleep");
    floop_on_abort(outer, log_name, label("once"));
    assert_ok(floop_run_for(loop, 1));
    floop_abort_with(a, floop_number(1));
    floop_abort_with(b, floop_number(2));
    assert_ok(floop_run(loop));
    assert_log("once sleep!EABORTED=1");

    floop_signal *late = floop_signal_any(loop, FLOOP_SIGNALS(signal_of(b), signal_of(a)));
    assert_result(floop_signal_reason(late), "!EABORTED=2");
    assert_false(floop_signal_aborted(floop_signal_any(loop, NULL, 0)));
}

TEST(long_chain_of_dependent_signals_aborts)
{
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = signal_of(controller);
    for (int i = 0; i < 100000; i++)
        signal = floop_signal_any(loop, &signal, 1);
    floop_on_abort(signal, log_name, label("last"));
    floop_abort(controller);
    assert_log("last");
}

TEST(timeout_signal_aborts_after_its_unclamped_delay)
{
    log_outcome(floop_sleep(loop, 100, floop_signal_timeout(loop, 0.5)), "sleep");
    assert_ok(floop_run(loop));
    assert_log("sleep!ETIMEDOUT");
    assert_ms(floop_now(loop), 0.5);
}

TEST(timeout_signal_keeps_the_loop_alive_only_while_it_is_held_or_used)
{
    floop_signal_timeout(loop, 1000);
    floop_sleep(loop, 10, floop_signal_timeout(loop, 1000));
    floop_sleep(loop, 10, floop_signal_any(loop, FLOOP_SIGNALS(floop_signal_timeout(loop, 1000))));
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 10);

    floop_on_abort(floop_signal_any(loop, FLOOP_SIGNALS(floop_signal_timeout(loop, 10))), log_time,
                   label("used"));
    floop_signal *held = floop_signal_retain(floop_signal_timeout(loop, 20));
    assert_ok(floop_run(loop));
    assert_log("used@20");
    assert_result(floop_signal_reason(held), "!ETIMEDOUT");
    floop_signal_release(held);
}

TEST(signal_within_aborts_with_its_source_or_its_timeout_whichever_is_first)
{
    floop_controller *scene = new_controller(loop);
    log_outcome(floop_sleep(loop, 100, floop_signal_within(loop, NULL, 5)), "alone");
    log_outcome(floop_sleep(loop, 100, floop_signal_within(loop, signal_of(scene), 10)), "short");
    log_outcome(floop_sleep(loop, 100, floop_signal_within(loop, signal_of(scene), 50)), "long");
    floop_set_timeout(loop, abort_controller, 20, scene);
    assert_ok(floop_run(loop));
    assert_log("alone!ETIMEDOUT short!ETIMEDOUT long!EABORTED");
    assert_ms(floop_now(loop), 20);
}

TEST(signal_has_its_controllers_priority_or_else_user_visible)
{
    floop_controller *controller = new_controller(loop);
    assert_int_equal(floop_signal_priority(signal_of(controller)), FLOOP_PRIORITY_USER_VISIBLE);
    floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND);
    assert_int_equal(floop_signal_priority(signal_of(controller)), FLOOP_PRIORITY_BACKGROUND);
    assert_int_equal(floop_signal_priority(floop_signal_timeout(loop, 5)),
                     FLOOP_PRIORITY_USER_VISIBLE);
}

static void *return_once_aborted(void *signal)
{
    while (!floop_signal_aborted(signal))
        sched_yield();
    return signal;
}

NATIVE_TEST(another_thread_may_ask_whether_a_signal_has_aborted)
{
    floop_controller *controller = new_controller(loop);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, return_once_aborted, signal_of(controller)), 0);
    floop_abort(controller);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

TEST(null_controllers_and_signals_are_harmless_or_refused)
{
    floop_controller_release(NULL);
    floop_signal_release(NULL);
    assert_null(floop_controller_signal(NULL));
    assert_null(floop_signal_retain(NULL));
    assert_false(floop_signal_aborted(NULL));
    assert_result(floop_signal_reason(NULL), "=nothing");
    assert_int_equal(floop_signal_priority(NULL), FLOOP_PRIORITY_USER_VISIBLE);
    assert_ok(floop_abort(NULL));
    assert_false(floop_signal_aborted(floop_signal_any(loop, FLOOP_SIGNALS(NULL))));
    assert_ok(floop_abort_with(NULL, tracked("reason")));
    assert_fails(floop_set_priority(NULL, FLOOP_PRIORITY_BACKGROUND), FLOOP_EINVAL, "priority");
    assert_refused(floop_on_abort(NULL, do_nothing, NULL), FLOOP_EINVAL, "floop_on_abort");
    assert_refused(floop_signal_any(loop, NULL, 2), FLOOP_EINVAL, "floop_signal_any");
    assert_log("~reason");
}

TEST(signal_from_another_loop_is_refused)
{
    floop *other = floop_create(NULL);
    floop_signal *foreign = signal_of(new_controller(other));
    const floop_id id = floop_set_timeout(loop, log_name, 5, label("unbound"));
    assert_fails(floop_bind(loop, id, foreign), FLOOP_EINVAL, "loop");
    assert_refused(post(loop, "task", FLOOP_PRIORITY_DEFAULT, foreign), FLOOP_EINVAL, "loop");
    assert_refused(floop_signal_any(loop, FLOOP_SIGNALS(foreign)), FLOOP_EINVAL, "loop");
    assert_refused(floop_listen(new_target(loop), "key", log_event,
                                &(floop_listen_options){.signal = foreign}, NULL),
                   FLOOP_EINVAL, "loop");
    log_outcome(floop_sleep(loop, 5, foreign), "sleep");
    assert_ok(floop_destroy(other));
    assert_ok(floop_run(loop));
    assert_log("sleep!EINVAL unbound");
}

TEST(listeners_of_a_signal_that_can_no_longer_abort_are_released)
{
    floop_controller *a = floop_controller_create(loop);
    floop_controller *b = floop_controller_create(loop);
    floop_signal *any = floop_signal_any(loop, FLOOP_SIGNALS(signal_of(a), signal_of(b)));
    floop_on_release(loop, floop_on_abort(signal_of(a), log_name, label("a")), log_release);
    floop_on_release(loop, floop_on_abort(any, log_name, label("any")), log_release);
    floop_controller_release(a);
    assert_log("~a");
    floop_controller_release(b);
    assert_log("~any");
}

TEST(rejection_by_an_abort_is_not_reported_but_one_by_a_timeout_is)
{
    floop_controller *controller = new_controller(loop);
    floop_sleep(loop, 100, signal_of(controller));
    floop_abort(controller);
    floop_sleep(loop, 100, floop_signal_timeout(loop, 5));
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 1);
    assert_int_equal(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->error, FLOOP_ETIMEDOUT);
}

enum {
    LINKS = 40
};

static int heard;

static void check_place(floop *loop, void *data)
{
    (void)loop;
    assert_int_equal(*(const int *)data, heard++);
}

TEST(long_chain_and_its_branches_abort_in_order_of_age)
{
    static int places[2 * LINKS];
    floop_controller *controller = new_controller(loop);
    floop_signal *root = floop_controller_signal(controller);
    floop_signal *last = root;
    for (int i = 0; i < 2 * LINKS; i++) {
        places[i] = i;
        floop_signal *made = floop_signal_within(loop, i % 2 ? root : last, 1e6);
        floop_on_abort(made, check_place, &places[i]);
        last = i % 2 ? last : made;
    }
    heard = 0;
    floop_abort(controller);
    assert_int_equal(heard, 2 * LINKS);
}

TEST(long_chain_drops_its_listeners_with_its_last_cause)
{
    floop_controller *controllers[LINKS];
    floop_signal *last = NULL;
    for (int i = 0; i < LINKS; i++) {
        controllers[i] = floop_controller_create(loop);
        last = floop_signal_any(loop, FLOOP_SIGNALS(last, floop_controller_signal(controllers[i])));
    }
    floop_on_release(loop, floop_on_abort(last, log_name, label("listener")), log_release);
    for (int i = LINKS - 1; i > 0; i--)
        floop_controller_release(controllers[i]);
    assert_log("");
    floop_controller_release(controllers[0]);
    assert_log("~listener");
}
