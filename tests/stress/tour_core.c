#include <stdio.h>

#include "tour.h"

static floop_result owned_pointer(void)
{
    expect_release();
    const floop_result pointer = floop_pointer(label("pointer"), release_owned);
    fulfilled(pointer);
    return pointer;
}

static void await_and_note(floop_promise *promise)
{
    const floop_result result = floop_await(promise);
    if (fulfilled(result))
        note("%s", describe(result));
}

static floop_result schedule_each_kind(floop *loop, void *data)
{
    const floop_task_options later = {.priority = FLOOP_PRIORITY_BACKGROUND, .delay_ms = 6};

    own(loop, floop_set_timeout(loop, log_name, 5, label("timeout")));
    own(loop, floop_post_task(loop, log_name, NULL, label("task")));
    own(loop, floop_post_task(loop, log_name, &later, label("delayed")));
    own(loop, floop_set_immediate(loop, log_name, label("immediate")));
    own(loop, floop_request_animation_frame(loop, log_frame, label("frame")));
    own(loop, floop_request_idle_callback(loop, log_idle, 50, label("idle")));
    if (worked(floop_queue_microtask_owned(loop, log_name, label("microtask"), release_owned)))
        expect_release();
    if (worked(floop_next_tick_owned(loop, log_name, label("tick"), release_owned)))
        expect_release();

    const floop_id interval = floop_set_interval(loop, log_name, 8, label("beat"));
    own(loop, interval);
    fulfilled(floop_await(floop_sleep(loop, 20, NULL)));
    floop_cancel(loop, interval);
    return floop_nothing();
}

/* Enough of each to grow every table and queue, also while the loop moves work between them. */
static floop_result schedule_a_crowd(floop *loop, void *data)
{
    static int calls;
    int accepted = 0;
    calls = 0;
    for (int at = 0; at < 1500; at++) {
        const floop_task_options options = {.delay_ms = at % 100 == 0};
        accepted += made(floop_set_timeout(loop, count_call, at % 97, &calls));
        accepted += made(floop_post_task(loop, count_call, &options, &calls));
        accepted += made(floop_set_immediate(loop, count_call, &calls));
        accepted += worked(floop_queue_microtask(loop, count_call, &calls));
        made(floop_resolved(loop, floop_nothing()));
    }
    if (fulfilled(floop_await(floop_sleep(loop, 100, NULL))))
        assert_int_equal(calls, accepted);
    note("%d", calls);
    return floop_nothing();
}

static floop_result sleep_then_pass_on(floop *loop, floop_result result, void *data)
{
    return floop_follow(floop_then(floop_sleep(loop, 5, NULL), NULL, NULL, NULL));
}

static floop_result recover(floop *loop, floop_result result, void *data)
{
    return rejected(result, FLOOP_EREJECTED) ? floop_text("recovered") : result;
}

static floop_result chain_promises(floop *loop, void *data)
{
    floop_promise *start = floop_promise_create(loop);
    floop_promise *end = floop_then(start, sleep_then_pass_on, NULL, NULL);
    if (made(end) && worked(floop_promise_on_release(end, release_owned)))
        expect_release();
    if (made(start)) {
        worked(floop_resolve(start, floop_follow(floop_resolved(loop, owned_pointer()))));
        worked(floop_resolve(start, owned_pointer()));
    }
    floop_promise_release(start);
    await_and_note(floop_finally(end, sleep_then_pass_on, NULL));

    const floop_result error = floop_error_with(owned_pointer(), FLOOP_EREJECTED, "no. %d", 1);
    await_and_note(floop_catch(floop_resolved(loop, error), recover, NULL));
    return floop_nothing();
}

static floop_result combine_promises(floop *loop, void *data)
{
    const floop_result items[] = {floop_text("a"), owned_pointer()};
    fulfilled(items[0]);
    floop_promise *list = floop_resolved(loop, floop_list(items, COUNT_OF(items)));
    floop_promise *slow = floop_sleep(loop, 5, NULL);
    floop_promise *failed = floop_resolved(loop, floop_error(FLOOP_EREJECTED, "no"));

    await_and_note(floop_race(loop, FLOOP_PROMISES(slow, list)));
    await_and_note(floop_all(loop, FLOOP_PROMISES(slow, list)));
    await_and_note(floop_all_settled(loop, FLOOP_PROMISES(slow)));
    if (fulfilled(floop_await(slow)))
        fulfilled(floop_await(floop_any(loop, FLOOP_PROMISES(failed, slow))));
    rejected(floop_await(floop_any(loop, FLOOP_PROMISES(failed, failed))), FLOOP_EAGGREGATE);
    return floop_nothing();
}

static floop_result wait_in_each_way(floop *loop, void *data)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    fulfilled(floop_await(floop_next_frame(loop, NULL)));
    fulfilled(floop_await(floop_next_idle(loop, 5, NULL)));
    fulfilled(floop_await(floop_yield(loop)));
    worked(floop_release_since(loop, mark));
    return floop_follow(floop_resolved(loop, floop_text(data)));
}

static floop_result nest_async_functions(floop *loop, void *data)
{
    floop_promise *first = floop_async(loop, wait_in_each_way, label("first"));
    floop_promise *second = floop_async(loop, wait_in_each_way, label("second"));
    if (made(second) && worked(floop_promise_on_release(second, release_owned)))
        expect_release();
    await_and_note(floop_all(loop, FLOOP_PROMISES(first, second)));
    return floop_nothing();
}

static floop_result abort_a_scene(floop *loop, void *data)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *timeout = floop_signal_timeout(loop, 100);
    floop_signal *scene = controller ? floop_controller_signal(controller) : NULL;
    floop_signal *either = NULL;
    if (controller && timeout)
        either = floop_signal_any(loop, FLOOP_SIGNALS(scene, timeout));
    if (made(either)) {
        const floop_id timer = floop_set_timeout(loop, log_name, 50, label("timer"));
        if (own(loop, timer))
            worked(floop_bind(loop, timer, either));
        own(loop, floop_on_abort(either, log_name, label("aborted")));
        own(loop, floop_post_task(loop, log_name, &(floop_task_options){.signal = scene}, data));
        floop_promise *sleep = floop_sleep(loop, 50, either);
        worked(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
        worked(floop_abort_with(controller, owned_pointer()));
        assert_true(floop_signal_aborted(either));
        rejected(floop_await(sleep), FLOOP_EABORTED);
        rejected(floop_await(floop_sleep(loop, 500, timeout)), FLOOP_ETIMEDOUT);
    }
    floop_controller_release(controller);
    return floop_nothing();
}

static floop_result wait_in_game_time(floop *loop, void *data)
{
    floop_timeline *line = floop_timeline_create(loop);
    if (!made(line))
        return floop_nothing();
    worked(floop_timeline_set_rate(line, 0.5));
    own(loop, floop_timeline_set_timeout(line, log_name, 5, label("timeout")));
    own(loop, floop_timeline_set_interval(line, log_name, 8, label("beat")));
    floop_signal *timeout = floop_timeline_signal_timeout(line, 20);
    if (made(timeout))
        rejected(floop_await(floop_timeline_sleep(line, 50, timeout)), FLOOP_ETIMEDOUT);
    floop_promise *cut_short = floop_timeline_sleep(line, 50, NULL);
    made(cut_short);
    floop_timeline_release(line);
    if (cut_short)
        rejected(floop_await(cut_short), FLOOP_EABORTED);
    return floop_nothing();
}

static floop_result dispatch_events(floop *loop, void *data)
{
    floop_target *target = floop_target_create(loop);
    if (!made(target))
        return floop_nothing();
    const floop_listen_options once = {.once = true, .signal = floop_signal_timeout(loop, 9)};
    made(once.signal);
    own(loop, floop_listen(target, "key", log_event, &once, label("once")));
    own(loop, floop_listen(target, "key", log_event, NULL, label("each")));
    floop_promise *next = floop_next_event(target, "key", once.signal);
    floop_promise *never = floop_next_event(target, "click", NULL);
    const bool heard = worked(floop_dispatch_event(target, "key", floop_text("a")));
    worked(floop_dispatch_event(target, "key", owned_pointer()));
    floop_target_release(target);
    if (made(next) && heard)
        await_and_note(next);
    if (made(never))
        rejected(floop_await(never), FLOOP_EABORTED);
    return floop_nothing();
}

static void note_readable(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    char byte = 0;
    assert_int_equal(recv(fd, &byte, 1, 0), 1);
    note("%c", byte);
}

static floop_result hear_from_outside(floop *loop, void *data)
{
    floop_descriptor ends[2];
    make_socket_pair(ends);
    send_text(ends[1], "x");
    const floop_id watch = floop_watch(loop, ends[0], FLOOP_READABLE, note_readable, NULL);
    own(loop, watch);
    fulfilled(floop_await(floop_sleep(loop, 5, NULL)));
    floop_cancel(loop, watch);
    close_socket(ends[0]);
    close_socket(ends[1]);

    floop_sender *sender = floop_sender_create(loop);
    if (made(sender) && worked(floop_send_owned(sender, log_name, label("sent"), release_owned)))
        expect_release();
    floop_sender_release(sender);
    return floop_nothing();
}

static double gather_nothing(floop *loop, void *self)
{
    return -1;
}

static bool say_no(floop *loop, void *self)
{
    return false;
}

static void wake_nobody(void *data)
{
}

static floop_result extend_and_inspect(floop *loop, void *directory)
{
    char path[256];
    snprintf(path, sizeof path, "%s/trace.json", (const char *)directory);
    worked(floop_trace_start(loop, path));
    worked(floop_set_display(loop, &(floop_display){.present = say_no, .hz = 50}));
#ifndef _WIN32 /* Windows has no descriptor for a loop. */
    made(floop_fd(loop) >= 0);
#endif
    worked(floop_set_wake_callback(loop, wake_nobody, NULL));

    const floop_input input = {.name = "input", .gather = gather_nothing, .deliver = say_no};
    own(loop, floop_add_input(loop, &input));
    const floop_id id = floop_register(loop, &(floop_registration){.name = "own"});
    if (own(loop, id))
        worked(floop_invoke(loop, id, log_name, label("invoked")));
    floop_entry alive[4];
    assert_true(floop_list_alive(loop, alive, COUNT_OF(alive)) >= (id != 0));
    floop_cancel(loop, id);

    worked(floop_advance(loop, 60));
    fulfilled(floop_await(floop_next_frame(loop, NULL)));
    worked(floop_trace_stop(loop));
    return floop_nothing();
}

static void note_change(floop *loop, floop_signal *signal, floop_priority previous, void *data)
{
    note("changed");
}

static floop_result hand_over_a_promise(floop *loop, void *data)
{
    floop_promise *promise = floop_promise_create(loop);
    if (made(promise))
        worked(floop_resolve(promise, owned_pointer()));
    return floop_follow_and_release(promise);
}

static floop_result follow_a_priority(floop *loop, void *data)
{
    floop_controller *controller = floop_controller_create(loop);
    if (!made(controller))
        return floop_nothing();
    const floop_task_signal_options follow = {.priority_source =
                                                  floop_controller_signal(controller)};
    const floop_task_options options = {.signal = floop_task_signal_any(loop, NULL, 0, &follow)};
    if (made(options.signal))
        own(loop, floop_on_priority_change(options.signal, note_change, NULL));
    floop_promise *task = floop_run_task(loop, hand_over_a_promise, &options, NULL);
    if (made(task) && worked(floop_promise_on_release(task, release_owned)))
        expect_release();
    worked(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
    worked(floop_call_as_task(loop, log_name, &options, label("resumed")));
    floop_controller_release(controller);
    await_and_note(task);
    return floop_nothing();
}

static void retry_once(floop *loop, void *data)
{
    floop_id *id = data;
    note("try");
    if (*id)
        worked(floop_restart_timer(loop, *id, 5));
    *id = 0;
}

static floop_result restart_a_timer(floop *loop, void *data)
{
    static floop_id id;
    const char *name = floop_intern_name(loop, "retry");
    made(name);
    if (worked(floop_set_data(loop, &id, release_owned)))
        expect_release();
    id = floop_set_timeout_named(loop, name, retry_once, 5, &id);
    made(id);
    fulfilled(floop_await(floop_sleep(loop, 20, NULL)));
    worked(floop_set_data(loop, NULL, NULL));
    return floop_nothing();
}

const struct scene core_scenes[] = {
    {"each kind of callback", schedule_each_kind,
     "tick microtask frame task immediate idle timeout delayed beat beat"},
    {"a crowd", schedule_a_crowd, "6000"},
    {"chains", chain_promises, "=nothing =recovered"},
    {"combinators", combine_promises, "=[=a,=pointer] =[=nothing,=[=a,=pointer]] =[=nothing]"},
    {"async functions", nest_async_functions, "=[=first,=second]"},
    {"abort", abort_a_scene, "aborted"},
    {"priorities", follow_a_priority, "changed resumed =pointer"},
    {"a restarted timer", restart_a_timer, "try try"},
    {"time lines", wait_in_game_time, "timeout beat beat"},
    {"events", dispatch_events, "once each each =a"},
    {"watches and senders", hear_from_outside, "x sent"},
    {"add-ons and traces", extend_and_inspect, "invoked"},
    {0},
};
