/* Each call that takes new work, given no callback, no loop, the wrong thread or a dying loop. */
#include <unistd.h>

#ifndef __EMSCRIPTEN__
#include <frameloop/uv.h>
#endif

#include "helpers.h"

/* Makes a call that returns an id, a pointer or false when it fails. */
#define REFUSES(call, ...) assert_refused(call(__VA_ARGS__), code, #call)

/* Makes a call that returns its code. */
#define FAILS(call, ...) assert_fails(call(__VA_ARGS__), code, #call)

static floop_result start(floop *loop, void *data)
{
    note("started");
    return floop_nothing();
}

NATIVE_TEST(null_callback_is_refused_and_the_loop_stays_usable)
{
    const int code = FLOOP_EINVAL;
    REFUSES(floop_set_timeout, loop, NULL, 5, NULL);
    REFUSES(floop_set_interval, loop, NULL, 5, NULL);
    REFUSES(floop_set_immediate, loop, NULL, NULL);
    REFUSES(floop_post_task, loop, NULL, NULL, NULL);
    REFUSES(floop_request_animation_frame, loop, NULL, NULL);
    REFUSES(floop_request_idle_callback, loop, NULL, 0, NULL);
    REFUSES(floop_watch, loop, new_channel(loop)->ours, FLOOP_READABLE, NULL, NULL);
    REFUSES(floop_listen, new_target(loop), "key", NULL, NULL, NULL);
    REFUSES(floop_on_abort, floop_controller_signal(new_controller(loop)), NULL, NULL);
    FAILS(floop_queue_microtask, loop, NULL, NULL);
    FAILS(floop_next_tick, loop, NULL, NULL);
    assert_fails(floop_next_tick_owned(loop, NULL, label("a"), log_release), code, "NULL");
    assert_false(floop_is_alive(loop));

    floop_set_timeout(loop, log_name, 5, label("usable"));
    assert_ok(floop_run(loop));
    assert_log("usable");
}

static void assert_new_work_is_refused(floop *loop, int code)
{
    REFUSES(floop_set_timeout, loop, do_nothing, 5, NULL);
    REFUSES(floop_set_interval, loop, do_nothing, 5, NULL);
    REFUSES(floop_set_immediate, loop, do_nothing, NULL);
    REFUSES(floop_post_task, loop, do_nothing, NULL, NULL);
    REFUSES(floop_request_animation_frame, loop, log_frame, NULL);
    REFUSES(floop_request_idle_callback, loop, log_idle, 0, NULL);
    REFUSES(floop_watch, loop, STDIN_FILENO, FLOOP_READABLE, log_ready, NULL);
    REFUSES(floop_register, loop, &(floop_registration){.name = "listener"});
    REFUSES(floop_sender_create, loop);
    REFUSES(floop_promise_create, loop);
    REFUSES(floop_resolved, loop, floop_text("released all the same"));
    REFUSES(floop_all, loop, NULL, 0);
    REFUSES(floop_sleep, loop, 5, NULL);
    REFUSES(floop_next_frame, loop, NULL);
    REFUSES(floop_next_idle, loop, 0, NULL);
    REFUSES(floop_yield, loop);
    REFUSES(floop_async, loop, start, NULL);
    REFUSES(floop_controller_create, loop);
    REFUSES(floop_signal_timeout, loop, 5);
    REFUSES(floop_signal_any, loop, NULL, 0);
    REFUSES(floop_target_create, loop);
    FAILS(floop_queue_microtask, loop, do_nothing, NULL);
    FAILS(floop_next_tick, loop, do_nothing, NULL);
    assert_fails(floop_check(loop, "my_call"), code, "my_call");
}

static void assert_every_call_is_refused(floop *loop, floop_id id, int code)
{
    assert_new_work_is_refused(loop, code);
    REFUSES(floop_cancel, loop, id);
    REFUSES(floop_get_limit, loop, FLOOP_LIMIT_IDS);
    REFUSES(floop_current_frame, loop);
#ifndef __EMSCRIPTEN__
    REFUSES(floop_uv, loop);
#endif
    REFUSES(floop_should_yield, loop);
    REFUSES(floop_call_stack, loop, NULL, 0);
    REFUSES(floop_list_alive, loop, NULL, 0);
    REFUSES(floop_current_phase, loop);
    assert_fails(floop_release_since(loop, floop_mark_borrowed(loop)), code, "release_since");
    REFUSES(floop_add_input, loop, NULL);
    FAILS(floop_run, loop);
    FAILS(floop_run_for, loop, 1);
    FAILS(floop_advance, loop, 1);
    FAILS(floop_hold_clock, loop, true);
    FAILS(floop_keep_alive, loop, id, false);
    FAILS(floop_on_release, loop, id, log_release);
    FAILS(floop_bind, loop, id, NULL);
    FAILS(floop_invoke, loop, id, do_nothing, NULL);
    FAILS(floop_watch_events, loop, id, 0);
    FAILS(floop_set_limit, loop, FLOOP_LIMIT_IDS, 1);
    FAILS(floop_set_display, loop, NULL);
    FAILS(floop_on_report, loop, NULL, NULL);
    FAILS(floop_get_stats, loop, &(floop_stats){0});
    FAILS(floop_trace_start, loop, "/dev/null");
    FAILS(floop_trace_stop, loop);
    assert_refused(!isnan(floop_now(loop)), code, "floop_now");
    assert_refused(!isnan(floop_time_origin(loop)), code, "floop_time_origin");
    floop_stop(loop);
    assert_last_error(code, "floop_stop");
}

TEST(null_loop_is_refused)
{
    assert_every_call_is_refused(NULL, 1, FLOOP_EINVAL);
}

struct belongings {
    floop *loop;
    floop_id timer;
    floop_promise *promise;
    floop_controller *controller;
    floop_target *target;
};

/* The main thread waits meanwhile, so the kit's assertions are safe to use here. */
static void *misuse_from_afar(void *data)
{
    const struct belongings *theirs = data;
    const int code = FLOOP_ETHREAD;
    assert_every_call_is_refused(theirs->loop, theirs->timer, code);
    FAILS(floop_destroy, theirs->loop);
    FAILS(floop_resolve, theirs->promise, floop_text("released all the same"));
    FAILS(floop_reject, theirs->promise, floop_nothing());
    FAILS(floop_abort, theirs->controller);
    FAILS(floop_set_priority, theirs->controller, FLOOP_PRIORITY_BACKGROUND);
    FAILS(floop_dispatch_event, theirs->target, "key", floop_nothing());
    REFUSES(floop_then, theirs->promise, log_result, NULL, NULL);
    REFUSES(floop_finally, theirs->promise, log_result, NULL);
    REFUSES(floop_listen, theirs->target, "key", log_event, NULL, NULL);
    REFUSES(floop_next_event, theirs->target, "key", NULL);
    REFUSES(floop_on_abort, floop_controller_signal(theirs->controller), do_nothing, NULL);
    assert_int_equal(floop_run_until(theirs->promise).error, code);
    assert_int_not_equal(floop_await(theirs->promise).error, 0);
    return NULL;
}

NATIVE_TEST(wrong_thread_is_refused_and_changes_nothing)
{
    struct belongings ours = {loop, floop_set_timeout(loop, log_time, 5, label("timer")),
                              new_promise(loop), new_controller(loop), new_target(loop)};
    on_another_thread(misuse_from_afar, &ours);
    assert_ok(floop_run(loop));
    assert_log("timer@5");
    assert_result(floop_promise_result(ours.promise), "!EPENDING");
    assert_false(floop_signal_aborted(floop_controller_signal(ours.controller)));
}

static void schedule_during_destroy(void *loop)
{
    assert_new_work_is_refused(loop, FLOOP_ECANCELED);
    note("refused");
}

TEST(loop_that_is_being_destroyed_refuses_new_work)
{
    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, loop), schedule_during_destroy);
    destroy_loop();
    assert_log("refused");
}
