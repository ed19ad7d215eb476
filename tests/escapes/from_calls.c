/* An exception or longjmp that leaves only a call that runs callbacks at once, such as a dispatch.
 * The rest of that call's listeners are skipped, and the loop goes on. */
#include "callbacks.h"

static void dispatch_key(floop *loop, void *target)
{
    floop_dispatch_event(target, "key", floop_pointer(label("detail"), log_release));
}

static floop_target *target_that_escapes(floop *loop)
{
    floop_target *target = floop_target_create(loop);
    const floop_listen_options once = {.once = true};
    owned(loop, floop_listen(target, "key", leave_listener, &once, label("a")));
    floop_listen(target, "key", log_event, NULL, label("b"));
    return target;
}

static void catch_dispatch(floop *loop, void *target)
{
    assert_true(escapes_from(dispatch_key, loop, target));
    floop_queue_microtask(loop, log_name, label("microtask"));
}

static void assert_target_still_works(floop *loop, floop_target *target)
{
    assert_int_equal(floop_call_stack(loop, NULL, 0), 0);
    dispatch_key(loop, target);
    assert_log("b ~detail");
    floop_target_release(target);
}

TEST(main_catches_from_a_dispatch)
{
    floop_target *target = target_that_escapes(loop);
    catch_dispatch(loop, target);
    assert_ok(floop_run(loop));
    assert_log("! ~a ~detail microtask");
    assert_target_still_works(loop, target);
}

TEST(a_host_is_told_of_work_after_main_has_caught)
{
    floop_target *target = target_that_escapes(loop);
    catch_dispatch(loop, target);
    assert_true(floop_timeout(loop) == 0);
    assert_log("! ~a ~detail");
    assert_target_still_works(loop, target);
}

TEST(a_timeout_catches_from_a_dispatch)
{
    floop_target *target = target_that_escapes(loop);
    floop_set_timeout(loop, catch_dispatch, 1, target);
    floop_set_timeout(loop, log_name, 10, label("later"));
    assert_ok(floop_run(loop));
    assert_log("! ~a ~detail microtask later");
    assert_target_still_works(loop, target);
}

static void catch_in_listener(floop *loop, const floop_event *event, void *target)
{
    catch_dispatch(loop, target);
}

TEST(a_listener_catches_from_a_dispatch_on_its_own_target)
{
    floop_target *target = target_that_escapes(loop);
    floop_listen(target, "outer", catch_in_listener, NULL, target);
    floop_listen(target, "outer", log_event, NULL, label("next"));
    assert_ok(floop_dispatch_event(target, "outer", floop_nothing()));
    assert_log("! ~a ~detail next");
    assert_target_still_works(loop, target);
}

TEST(a_bracket_catches_from_a_dispatch)
{
    floop_target *target = target_that_escapes(loop);
    assert_ok(floop_enter(loop, NULL));
    catch_dispatch(loop, target);
    assert_ok(floop_leave(loop));
    assert_log("! ~a ~detail microtask");
    assert_target_still_works(loop, target);
}

static floop_result catch_and_return(floop *loop, void *target)
{
    catch_dispatch(loop, target);
    return floop_nothing();
}

static floop_result catch_and_await(floop *loop, void *target)
{
    catch_dispatch(loop, target);
    return floop_await(floop_sleep(loop, 1, NULL));
}

TEST(an_async_function_catches_and_then_returns_or_awaits)
{
    floop_async_fn *const functions[] = {catch_and_return, catch_and_await};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        floop_target *target = target_that_escapes(loop);
        assert_result(floop_run_until(floop_async(loop, functions[i], target)), "=nothing");
        assert_log("! ~a ~detail microtask");
        assert_target_still_works(loop, target);
    }
}

TEST(catching_again_and_again_uses_up_nothing)
{
    floop_target *target = floop_target_create(loop);
    floop_listen(target, "key", leave_listener, NULL, NULL);
    for (int i = 0; i < 1000; i++) {
        assert_true(escapes_from(dispatch_key, loop, target));
        overwrite_stack(loop, NULL);
    }
    floop_target_release(target);
    assert_ok(floop_run(loop));
    int released = 0;
    for (const char *at = take_log(); *at; at++)
        released += *at == '~';
    assert_int_equal(released, 1000);
}

static void abort_controller(floop *loop, void *controller)
{
    floop_abort(controller);
}

TEST(an_abort_still_cancels_what_is_bound_to_its_dependents)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    floop_signal *dependent = floop_signal_any(loop, &signal, 1);
    floop_on_abort(signal, leave, NULL);
    owned(loop, floop_on_abort(dependent, log_name, label("listener")));
    floop_bind(loop, owned(loop, floop_set_timeout(loop, log_name, 1, label("timer"))), dependent);
    assert_true(escapes_from(abort_controller, loop, controller));
    assert_ok(floop_run(loop));
    assert_log("! ~timer ~listener");
    floop_controller_release(controller);
}

static void leave_priority_listener(floop *loop, floop_signal *signal, floop_priority previous,
                                    void *data)
{
    floop_cancel(loop, *(const floop_id *)data);
    leave(loop, data);
}

static void set_background(floop *loop, void *controller)
{
    floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND);
}

TEST(a_change_of_priority_still_reaches_each_follower)
{
    for (int thrower = 0; thrower < 2; thrower++) {
        floop_controller *controller = floop_controller_create(loop);
        const floop_task_signal_options follow = {.priority_source =
                                                      floop_controller_signal(controller)};
        floop_signal *all[] = {follow.priority_source,
                               floop_task_signal_any(loop, NULL, 0, &follow),
                               floop_task_signal_any(loop, NULL, 0, &follow)};
        floop_id id = floop_on_priority_change(all[thrower], leave_priority_listener, &id);
        floop_post_task(loop, log_name, &(floop_task_options){.signal = all[2]}, label("follower"));
        floop_post_task(loop, log_name, NULL, label("plain"));
        assert_true(escapes_from(set_background, loop, controller));
        assert_ok(floop_run(loop));
        assert_log("! plain follower");
        assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_USER_BLOCKING));
        floop_controller_release(controller);
    }
}

static void call_as_task(floop *loop, void *signal)
{
    floop_call_as_task(loop, leave, &(floop_task_options){.signal = signal}, NULL);
}

TEST(a_call_as_a_task_lets_go_of_its_signal)
{
    assert_true(escapes_from(call_as_task, loop, floop_signal_timeout(loop, 1000)));
    assert_ok(floop_run(loop));
    assert_ms(floop_now(loop), 0);
}

static void dispatch_deeper(floop *loop, const floop_event *event, void *depth)
{
    if (--*(int *)depth == 0)
        leave(loop, NULL);
    floop_dispatch_event(event->target, "key", floop_text("detail"));
}

TEST(thirty_two_listeners_may_be_left_at_once)
{
    static int depth = 32;
    floop_target *target = floop_target_create(loop);
    floop_listen(target, "key", dispatch_deeper, NULL, &depth);
    assert_true(escapes_from(dispatch_key, loop, target));
    overwrite_stack(loop, NULL);
    floop_target_release(target);
    assert_ok(floop_run(loop));
    assert_log("! ~detail");
}

/* Only a longjmp can leave an async function. Windows cannot jump between fibers, and the
 * sanitizers must be told of each change of stacks. */
#if defined(BY_LONGJMP) && !defined(_WIN32) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
static floop_result await_then_leave(floop *loop, void *data)
{
    floop_await(floop_resolved(loop, floop_pointer(label("loan"), log_release)));
    return leave_for_result(loop, data);
}

static void start_async(floop *loop, void *data)
{
    floop_async(loop, leave_for_result, NULL);
}

static void run(floop *loop, void *data)
{
    floop_run(loop);
}

TEST(an_async_function_that_was_left_is_never_resumed)
{
    assert_true(escapes_from(start_async, loop, NULL));
    assert_ok(floop_run(loop));
    floop_async(loop, await_then_leave, NULL);
    assert_true(escapes_from(run, loop, NULL));
    destroy_loop();
    assert_log("! ! ~loan");
}
#endif

static void request_frame(floop *loop, void *data)
{
    floop_request_animation_frame(loop, log_frame, label("frame"));
}

TEST(a_hosts_frame_clock_may_be_left)
{
    floop_set_frame_clock(loop, leave, NULL);
    assert_true(escapes_from(request_frame, loop, NULL));
    assert_ok(floop_frame_tick(loop, -1, 0));
    assert_log("! frame");
}
