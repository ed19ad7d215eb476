/* Event targets and listeners. */
#include "helpers.h"

static floop_id listen_for(floop_target *target, const char *type, const char *name)
{
    return floop_listen(target, type, log_event, NULL, label(name));
}

static void emit(floop_target *target, const char *type)
{
    assert_ok(floop_dispatch_event(target, type, floop_nothing()));
}

TEST(dispatch_calls_the_listeners_of_its_type_now_oldest_first)
{
    floop_target *target = new_target(loop);
    char type[] = "key";
    listen_for(target, type, "a");
    type[0] = 'X';
    listen_for(target, "keyup", "other-type");
    listen_for(new_target(loop), "key", "other-target");
    listen_for(target, "key", "b");
    listen_for(target, "key", "b");
    emit(target, "key");
    emit(target, "unheard");
    assert_log("a b b");
    assert_false(floop_is_alive(loop));
}

static void log_fields(floop *loop, const floop_event *event, void *target)
{
    assert_ptr_equal(event->target, target);
    log_result(loop, event->detail, label(event->type));
}

TEST(event_carries_its_type_its_target_and_a_detail_that_is_then_released)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "key", log_fields, NULL, target);
    floop_listen(target, "key", log_fields, NULL, target);
    assert_ok(floop_dispatch_event(target, "key", tracked("detail")));
    assert_ok(floop_dispatch_event(target, "unheard", tracked("unheard")));
    assert_log("key=pointer key=pointer ~detail ~unheard");
}

static void queue_microtask(floop *loop, const floop_event *event, void *data)
{
    log_from_microtask(loop, label("microtask"));
}

TEST(microtasks_do_not_run_between_listeners_that_the_program_dispatches_to)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "key", queue_microtask, NULL, NULL);
    listen_for(target, "key", "second");
    emit(target, "key");
    note("caller");
    assert_ok(floop_run(loop));
    assert_log("second caller microtask");
}

static void emit_again(floop *loop, const floop_event *event, void *name)
{
    log_name(loop, name);
    emit(event->target, event->type);
}

TEST(once_listener_is_removed_before_its_call_and_released_after)
{
    floop_target *target = new_target(loop);
    const floop_id id =
        floop_listen(target, "key", emit_again, &(floop_listen_options){.once = true}, label("a"));
    floop_on_release(loop, id, log_release);
    listen_for(target, "key", "b");
    emit(target, "key");
    assert_log("a b ~a b");
    assert_false(floop_cancel(loop, id));
}

static void stop_others(floop *loop, const floop_event *event, void *data)
{
    floop_stop_immediate_propagation(event);
    emit(event->target, "inner");
}

TEST(stop_immediate_propagation_silences_the_rest_for_that_event_only)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "key", stop_others, &(floop_listen_options){.once = true}, NULL);
    listen_for(target, "key", "later");
    listen_for(target, "inner", "inner");
    emit(target, "key");
    assert_log("inner");
    emit(target, "key");
    assert_log("later");
    floop_stop_immediate_propagation(NULL);
}

static void change_listeners(floop *loop, const floop_event *event, void *data)
{
    const floop_id *ids = data;
    for (int i = 0; i < 3; i++)
        assert_true(floop_cancel(loop, ids[i]));
    listen_for(event->target, "key", "added");
}

TEST(listener_added_during_dispatch_waits_and_one_removed_is_not_called)
{
    floop_target *target = new_target(loop);
    floop_id ids[3];
    ids[0] = listen_for(target, "key", "earlier");
    ids[1] = floop_listen(target, "key", change_listeners, NULL, ids);
    ids[2] = listen_for(target, "key", "removed");
    listen_for(target, "key", "kept");
    emit(target, "key");
    assert_log("earlier kept");
    emit(target, "key");
    assert_log("kept added");
}

TEST(signal_removes_a_listener_and_refuses_later_ones)
{
    floop_target *target = new_target(loop);
    floop_controller *controller = new_controller(loop);
    const floop_listen_options options = {.signal = floop_controller_signal(controller)};
    floop_listen(target, "key", log_event, &options, label("a"));
    emit(target, "key");
    floop_abort(controller);
    assert_refused(floop_listen(target, "key", log_event, &options, label("b")), FLOOP_EABORTED,
                   "floop_listen");
    emit(target, "key");
    assert_log("a");
}

static void release_target(floop *loop, const floop_event *event, void *name)
{
    floop_target_release(event->target);
    log_name(loop, name);
}

TEST(target_can_be_released_from_its_own_listener)
{
    floop_target *target = floop_target_create(loop);
    floop_on_release(loop, floop_listen(target, "key", release_target, NULL, label("a")),
                     log_release);
    floop_on_release(loop, listen_for(target, "key", "b"), log_release);
    emit(target, "key");
    assert_log("~b a ~a");
    floop_target_release(NULL);
}

static void emit_ready(floop *loop, void *target)
{
    emit(target, "ready");
}

static floop_target *construct_emitter(floop *loop)
{
    floop_target *target = new_target(loop);
    floop_next_tick(loop, emit_ready, target);
    return target;
}

TEST(listener_hears_what_a_constructor_emits_through_a_tick)
{
    listen_for(construct_emitter(loop), "ready", "heard");
    assert_ok(floop_run(loop));
    assert_log("heard");
}

TEST(next_event_fulfils_with_the_next_detail_only)
{
    floop_target *target = new_target(loop);
    log_outcome(floop_next_event(target, "key", NULL), "key");
    assert_false(floop_is_alive(loop));
    floop_dispatch_event(target, "key", floop_text("first"));
    floop_dispatch_event(target, "key", floop_text("second"));
    assert_ok(floop_run(loop));
    assert_log("key=first");
}

TEST(next_event_rejects_when_its_signal_aborts_or_its_target_goes)
{
    floop_target *target = floop_target_create(loop);
    floop_controller *controller = new_controller(loop);
    log_outcome(floop_next_event(target, "key", floop_controller_signal(controller)), "aborted");
    log_outcome(floop_next_event(target, "key", NULL), "orphaned");
    floop_abort_with(controller, floop_number(3));
    log_outcome(floop_next_event(target, "key", floop_controller_signal(controller)), "late");
    floop_target_release(target);
    assert_ok(floop_run(loop));
    assert_log("aborted!EABORTED=3 late!EABORTED=3 orphaned!EABORTED");
}

TEST(bad_listeners_and_events_are_refused)
{
    floop_target *target = new_target(loop);
    assert_refused(listen_for(NULL, "key", "a"), FLOOP_EINVAL, "floop_listen");
    assert_refused(listen_for(target, NULL, "a"), FLOOP_EINVAL, "type");
    assert_refused(
        floop_listen(target, "key", log_event, &(floop_listen_options){.reserved[0] = loop}, NULL),
        FLOOP_EINVAL, "reserved");
    assert_fails(floop_dispatch_event(NULL, "key", tracked("a")), FLOOP_EINVAL, "dispatch_event");
    assert_fails(floop_dispatch_event(target, NULL, tracked("b")), FLOOP_EINVAL, "type");
    assert_log("~a ~b");
    assert_result(floop_run_until(floop_next_event(target, NULL, NULL)), "!EINVAL");
}

TEST(each_of_many_types_keeps_its_own_listeners_in_order)
{
    enum {
        TYPES = 30
    };
    static const char *const names[] = {"a", "b", "c"};
    floop_target *target = new_target(loop);
    floop_id ids[TYPES][3];
    for (int place = 0; place < 3; place++) {
        for (int i = 0; i < TYPES; i++) {
            const char type[] = {(char)('A' + i), 0};
            ids[i][place] = floop_listen(target, type, log_event, NULL, label(names[place]));
        }
    }
    for (int i = 0; i < TYPES; i++)
        floop_cancel(loop, ids[i][i % 3]);
    for (int i = 0; i < TYPES; i++) {
        static const char *const left[] = {"b c", "a c", "a b"};
        const char type[] = {(char)('A' + i), 0};
        floop_dispatch_event(target, type, floop_nothing());
        assert_log(left[i % 3]);
        for (int place = 0; place < 3; place++)
            floop_cancel(loop, ids[i][place]);
        floop_listen(target, type, log_event, NULL, label("new"));
        floop_dispatch_event(target, type, floop_nothing());
        assert_log("new");
    }
}
