/* An abort that has too many steps for one call. It must look as a small one does. */
#include "helpers.h"

enum {
    MOST_AT_ONCE = 1024,
    MANY = 1500
};

static int releases;

/* Binds timers that are far off, whose ends are counted in `releases`. */
static void bind_timers(floop *loop, floop_signal *signal, int count)
{
    for (int i = 0; i < count; i++) {
        const floop_id timer = floop_set_timeout(loop, do_nothing, 1e6, &releases);
        assert_ok(floop_on_release(loop, timer, count_release));
        assert_ok(floop_bind(loop, timer, signal));
    }
}

static floop_controller *crowded_controller(floop *loop, int count)
{
    floop_controller *controller = new_controller(loop);
    releases = 0;
    bind_timers(loop, floop_controller_signal(controller), count);
    return controller;
}

TEST(abort_of_a_thousand_releases_at_once)
{
    floop_abort(crowded_controller(loop, MOST_AT_ONCE));
    assert_int_equal(releases, MOST_AT_ONCE);
    assert_false(floop_is_alive(loop));
}

TEST(destroy_does_not_unwind_a_coroutine_that_a_large_abort_has_ended)
{
    floop_controller *controller = crowded_controller(loop, MANY);
    floop_register_coroutine(loop, log_release, label("unbound"));
    floop_bind(loop, floop_register_coroutine(loop, log_release, label("bound")),
               floop_controller_signal(controller));
    floop_abort(controller);
    destroy_loop();
    assert_log("~unbound");
}

static void log_progress(floop *loop, void *data)
{
    (void)loop;
    (void)data;
    note("%s", releases < MANY ? "meanwhile" : "afterwards");
}

TEST(large_abort_releases_over_several_turns_in_no_time)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_controller *controller = crowded_controller(loop, MANY);
    floop_on_abort(floop_controller_signal(controller), log_name, label("heard"));
    floop_abort(controller);
    assert_log("heard");
    assert_int_equal(releases, 0);
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);
    floop_set_timeout(loop, log_progress, 0, NULL);
    assert_ok(floop_run(loop));
    assert_log("meanwhile");
    assert_int_equal(releases, MANY);
    assert_ms(floop_now(loop), 0);
}

static floop_result log_task(floop *loop, void *data)
{
    log_name(loop, data);
    return floop_nothing();
}

TEST(nothing_that_is_bound_runs_after_a_large_abort)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_controller *controller = crowded_controller(loop, MANY);
    floop_signal *signal = floop_controller_signal(controller);
    floop_target *target = new_target(loop);
    floop_timeline *line = new_timeline(loop);
    const floop_id ids[] = {
        floop_set_timeout(loop, log_name, 0, label("timeout")),
        floop_set_interval(loop, log_name, 0, label("interval")),
        floop_timeline_set_timeout(line, log_name, 0, label("timeout-on-line")),
        floop_timeline_set_interval(line, log_name, 0, label("interval-on-line")),
        floop_post_task(loop, log_name, NULL, label("task")),
        floop_set_immediate(loop, log_name, label("immediate")),
        floop_request_animation_frame(loop, log_frame, label("frame")),
        floop_listen(target, "hit", log_event, NULL, label("listener")),
        floop_on_abort(signal, log_name, label("abort-listener")),
    };
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        assert_ok(floop_bind(loop, ids[i], signal));
    log_outcome(
        floop_run_task(loop, log_task, &(floop_task_options){.signal = signal}, label("promised")),
        "run");
    log_outcome(floop_next_event(target, "hit", signal), "event");
    floop_timeline_set_timeout(line, log_name, 0, label("unbound"));

    floop_abort(controller);
    assert_ok(floop_dispatch_event(target, "hit", floop_nothing()));
    assert_ok(floop_run(loop));
    assert_log("unbound run!EABORTED event!EABORTED");
}

TEST(ids_have_ended_when_a_large_abort_returns)
{
    floop_controller *controller = crowded_controller(loop, MANY);
    const floop_id timer = floop_set_timeout(loop, log_name, 5, label("timer"));
    floop_on_release(loop, timer, log_release);
    floop_bind(loop, timer, floop_controller_signal(controller));
    floop_abort(controller);
    assert_fails(floop_keep_alive(loop, timer, true), FLOOP_ESTALE, "ended");
    assert_fails(floop_bind(loop, timer, NULL), FLOOP_ESTALE, "ended");
    assert_false(floop_cancel(loop, timer));
    assert_log("~timer");
}

TEST(promises_reject_in_order_even_if_they_fall_due_meanwhile)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    static int turns[MANY];
    floop_controller *controller = new_controller(loop);
    floop_signal *signal = floop_controller_signal(controller);
    const floop_task_options options = {.signal = signal};
    for (int i = 0; i < MANY; i++) {
        turns[i] = i;
        floop_promise *promise = i % 3 ? floop_sleep(loop, i % 2 ? 0 : 1e6, signal)
                                       : floop_run_task(loop, log_task, &options, label("task"));
        floop_catch(promise, check_abort_turn, &turns[i]);
    }
    aborts_seen = 0;
    floop_abort(controller);
    assert_ok(floop_run(loop));
    assert_int_equal(aborts_seen, MANY);
    assert_log("");
}

TEST(steps_of_dependents_count_and_follow_their_source)
{
    floop_controller *controller = crowded_controller(loop, MANY / 2);
    floop_signal *signal = floop_controller_signal(controller);
    floop_signal *dependent = floop_signal_any(loop, &signal, 1);
    log_outcome(floop_sleep(loop, 5, dependent), "dependent");
    log_outcome(floop_sleep(loop, 5, signal), "source");
    bind_timers(loop, dependent, MANY / 2);
    floop_abort(controller);
    assert_int_equal(releases, 0);
    assert_ok(floop_run(loop));
    assert_log("source!EABORTED dependent!EABORTED");
    assert_int_equal(releases, MANY);
}

NATIVE_TEST(large_abort_ends_a_watch_at_once)
{
    floop_controller *controller = crowded_controller(loop, MANY);
    const floop_id watch =
        floop_watch(loop, new_channel(loop)->ours, FLOOP_READABLE, log_ready, label("watch"));
    floop_on_release(loop, watch, log_release);
    floop_bind(loop, watch, floop_controller_signal(controller));
    floop_abort(controller);
    assert_log("~watch");
}

TEST(destroy_completes_a_large_abort)
{
    floop_controller *controller = crowded_controller(loop, MANY);
    floop_promise *sleep =
        floop_promise_retain(floop_sleep(loop, 5, floop_controller_signal(controller)));
    floop_abort(controller);
    destroy_loop();
    assert_int_equal(releases, MANY);
    assert_result(floop_promise_result(sleep), "!EABORTED");
    floop_promise_release(sleep);
}
