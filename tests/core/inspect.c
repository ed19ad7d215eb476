/* The call stack, callbacks' names, statistics, and what keeps the loop alive. */
#include "helpers.h"

static void log_stack(floop *loop, void *data)
{
    floop_entry entries[8];
    const size_t depth = floop_call_stack(loop, entries, COUNT_OF(entries));
    for (size_t i = 0; i < depth; i++)
        note("%s(%s)", floop_kind_name(entries[i].kind), entries[i].name);
}

static void in_frame(floop *loop, const floop_frame *frame, void *data)
{
    log_stack(loop, NULL);
}

static void in_idle(floop *loop, const floop_idle *idle, void *data)
{
    log_stack(loop, NULL);
}

static void in_listener(floop *loop, const floop_event *event, void *data)
{
    log_stack(loop, NULL);
}

static void in_watch(floop *loop, floop_descriptor fd, unsigned events, void *id)
{
    log_stack(loop, NULL);
    cancel_id(loop, id);
}

static floop_result in_reaction(floop *loop, floop_result result, void *data)
{
    log_stack(loop, NULL);
    return floop_nothing();
}

static floop_result in_async(floop *loop, void *data)
{
    log_stack(loop, NULL);
    floop_await(fulfilled_with(loop, 1));
    log_stack(loop, NULL);
    return floop_nothing();
}

NATIVE_TEST(queued_callbacks_are_known_by_kind_and_name)
{
    floop_id watch = floop_watch(loop, new_channel(loop)->ours, FLOOP_WRITABLE, in_watch, &watch);
    floop_next_tick(loop, log_stack, NULL);
    floop_queue_microtask(loop, log_stack, NULL);
    floop_request_animation_frame(loop, in_frame, NULL);
    floop_post_task(loop, log_stack, NULL, NULL);
    floop_set_immediate(loop, log_stack, NULL);
    floop_request_idle_callback(loop, in_idle, 0, NULL);
    floop_set_timeout(loop, log_stack, 5, NULL);
    floop_set_interval(loop, log_stack, 6, NULL);
    assert_ok(floop_run_for(loop, 6));
    assert_log("tick(log_stack) microtask(log_stack) frame(in_frame) task(log_stack) "
               "watch(in_watch) immediate(log_stack) idle(in_idle) timeout(log_stack) "
               "interval(log_stack)");
}

TEST(reactions_and_async_functions_are_known_by_kind_and_name)
{
    floop_then(fulfilled_with(loop, 1), in_reaction, log_result, NULL);
    floop_then(rejected_with(loop, 1), log_result, in_reaction, NULL);
    floop_finally(fulfilled_with(loop, 1), in_reaction, NULL);
    floop_async(loop, in_async, NULL);
    assert_ok(floop_run(loop));
    assert_log("async(in_async) reaction(in_reaction) reaction(in_reaction) reaction(in_reaction) "
               "async(in_async)");
}

TEST(each_use_of_one_function_keeps_the_name_that_it_was_given)
{
    floop_set_timeout_named(loop, "first", log_stack, 5, NULL);
    floop_set_timeout_named(loop, "second", log_stack, 5, NULL);
    floop_sender *sender = floop_sender_create(loop);
    floop_send_named(sender, "sent", log_stack, NULL, NULL);
    floop_sender_release(sender);
    assert_ok(floop_run(loop));
    assert_log("watch(sent) timeout(first) timeout(second)");
}

static void check_has_a_name(floop *loop, void *data)
{
    floop_entry entry;
    assert_int_equal(floop_call_stack(loop, &entry, 1), 1);
    assert_non_null(entry.name);
    log_name(loop, data);
}

TEST(plain_functions_work_without_their_macros)
{
    floop_target *target = new_target(loop);
    floop_controller *controller = new_controller(loop);
    floop_sender *sender = floop_sender_create(loop);
    (floop_listen)(target, "type", log_event, NULL, label("listener"));
    (floop_on_abort)(floop_controller_signal(controller), check_has_a_name, label("abort"));
    floop_dispatch_event(target, "type", floop_nothing());
    floop_abort(controller);
    (floop_next_tick)(loop, check_has_a_name, label("tick"));
    (floop_next_tick_owned)(loop, log_name, label("a"), log_release);
    (floop_queue_microtask)(loop, check_has_a_name, label("microtask"));
    (floop_queue_microtask_owned)(loop, log_name, label("b"), log_release);
    (floop_request_animation_frame)(loop, log_frame, label("frame"));
    (floop_post_task)(loop, check_has_a_name, NULL, label("task"));
    (floop_send)(sender, check_has_a_name, label("post"));
    (floop_send_owned)(sender, log_name, label("c"), log_release);
    (floop_set_immediate)(loop, check_has_a_name, label("immediate"));
    (floop_request_idle_callback)(loop, log_idle, 0, label("idle"));
    (floop_set_timeout)(loop, check_has_a_name, 5, label("timeout"));
    (floop_set_interval)(loop, check_has_a_name, 6, label("interval"));
    floop_sender_release(sender);
    assert_ok(floop_run_for(loop, 6));
    assert_log("listener abort tick a ~a microtask b ~b frame task post c ~c immediate idle "
               "timeout interval");
}

NATIVE_TEST(plain_promise_and_watch_functions_work_without_their_macros)
{
    floop_promise *chain = (floop_catch)(rejected_with(loop, 1), log_result, label("catch"));
    chain = (floop_finally)(chain, log_result, label("finally"));
    (floop_then)(chain, NULL, log_result, label("then"));
    assert_ok(floop_run(loop));
    assert_contains(take_log(), "catch!EREJECTED=1 finally");

    (floop_async)(loop, in_async, NULL);
    assert_contains(take_log(), "async(");
    floop_id watch = (floop_watch)(loop, new_channel(loop)->ours, FLOOP_WRITABLE, in_watch, &watch);
    assert_ok(floop_run(loop));
    assert_contains(take_log(), "watch(");
}

static floop_result dispatch(floop *loop, void *target)
{
    assert_ok(floop_dispatch_event(target, "type", floop_nothing()));
    assert_int_equal(floop_call_stack(loop, NULL, 0), 2);
    return floop_nothing();
}

static void start(floop *loop, void *target)
{
    floop_async(loop, dispatch, target);
}

TEST(call_stack_lists_nested_entries_innermost_first)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "type", in_listener, NULL, NULL);
    floop_set_timeout(loop, start, 5, target);
    assert_ok(floop_run(loop));
    assert_log("listener(in_listener) async(dispatch) timeout(start)");
    assert_int_equal(floop_call_stack(loop, NULL, 0), 0);
}

static void check_own_id(floop *loop, void *id)
{
    floop_entry entry;
    floop_call_stack(loop, &entry, 1);
    assert_int_equal(entry.id, *(floop_id *)id);
    note("checked");
}

TEST(entry_has_its_id_or_zero)
{
    floop_id id = floop_post_task(loop, check_own_id, NULL, &id);
    floop_queue_microtask(loop, check_own_id, &(floop_id){0});
    assert_ok(floop_run(loop));
    assert_log("checked checked");
}

TEST(every_phase_and_kind_has_a_name_and_so_does_an_unknown_one)
{
    for (floop_phase phase = FLOOP_PHASE_NONE; phase <= FLOOP_PHASE_FRAME; phase++)
        note("%s", floop_phase_name(phase));
    assert_log("none timers tasks pending poll check close idle frame");
    for (floop_kind kind = FLOOP_KIND_TIMEOUT; kind <= FLOOP_KIND_FOREIGN; kind++)
        note("%s", floop_kind_name(kind));
    assert_log("timeout interval task immediate frame idle io watch close listener tick microtask "
               "reaction async foreign");
    assert_non_null(floop_phase_name(FLOOP_PHASE_FRAME + 1));
    assert_non_null(floop_kind_name(FLOOP_KIND_FOREIGN + 1));
}

TEST(alive_list_has_what_is_referenced_and_nothing_else)
{
    floop_keep_alive(loop, floop_set_interval(loop, do_nothing, 5, NULL), false);
    floop_listen(new_target(loop), "type", log_event, NULL, NULL);
    floop_then(new_promise(loop), log_result, NULL, NULL);
    floop_cancel(loop, floop_set_immediate(loop, do_nothing, NULL));
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);

    floop_entry entries[2] = {0};
    const floop_id id = floop_set_timeout(loop, stop_loop, 5, NULL);
    assert_int_equal(floop_list_alive(loop, entries, 2), 1);
    assert_string_equal(entries[0].name, "stop_loop");
    assert_int_equal(entries[0].kind, FLOOP_KIND_TIMEOUT);
    assert_int_equal(entries[0].id, id);

    floop_request_animation_frame(loop, log_frame, NULL);
    floop_post_task(loop, do_nothing, NULL, NULL);
    assert_int_equal(floop_list_alive(loop, entries, 1), 3);
    assert_null(entries[1].name);
}

TEST(queued_microtask_is_listed_as_alive)
{
    floop_entry entry;
    floop_queue_microtask(loop, do_nothing, NULL);
    assert_true(floop_is_alive(loop));
    assert_int_equal(floop_list_alive(loop, &entry, 1), 1);
    assert_string_equal(entry.name, "do_nothing");
    assert_int_equal(entry.kind, FLOOP_KIND_MICROTASK);
}

static void log_queues(floop *loop)
{
    const floop_stats stats = stats_of(loop);
    note("%zu %zu %zu %zu %zu %zu %zu", stats.queued_timers, stats.queued_tasks,
         stats.queued_immediates, stats.queued_frames, stats.queued_idle, stats.queued_microtasks,
         stats.watches);
}

TEST(stats_count_what_waits_and_what_has_run)
{
    for (int i = 0; i < 2; i++) {
        floop_id ids[] = {
            floop_set_timeout(loop, do_nothing, 5, NULL),
            floop_post_task(loop, do_nothing, NULL, NULL),
            floop_set_immediate(loop, do_nothing, NULL),
            floop_request_animation_frame(loop, log_frame, label("frame")),
            floop_request_idle_callback(loop, log_idle, 0, label("idle")),
        };
        for (size_t at = 0; i == 0 && at < COUNT_OF(ids); at++)
            floop_cancel(loop, ids[at]);
    }
    floop_next_tick(loop, do_nothing, NULL);
    floop_queue_microtask(loop, do_nothing, NULL);
    floop_then(fulfilled_with(loop, 1), NULL, NULL, NULL);
    floop_sender_release(floop_sender_create(loop));
    log_queues(loop);
    assert_ok(floop_run(loop));
    log_queues(loop);
    assert_log("1 1 1 1 1 3 1 frame idle 0 0 0 0 0 0 0");

    const floop_stats stats = stats_of(loop);
    assert_int_equal(stats.frames, 1);
    assert_int_equal(stats.tasks, 4);
    assert_int_equal(stats.microtasks, 3);
    assert_int_equal(stats.long_tasks + stats.missed_frames + stats.operations, 0);
    assert_fails(floop_get_stats(loop, NULL), FLOOP_EINVAL, "floop_get_stats");
}
