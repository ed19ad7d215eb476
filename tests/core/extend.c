/* The calls that an add-on is written with. */
#include "helpers.h"

static void log_ended(floop *loop, void *self)
{
    note("ended-%s", (const char *)self);
}

static floop_id register_listener(floop *loop, const char *name)
{
    const floop_id id = floop_register(
        loop, &(floop_registration){
                  .name = name, .data = label("data"), .ended = log_ended, .self = label(name)});
    assert_ok(floop_on_release(loop, id, log_release));
    return id;
}

TEST(check_reserved_looks_at_every_byte)
{
    char reserved[33] = {0};
    assert_ok(floop_check_reserved(reserved, sizeof reserved, "my_call"));
    reserved[32] = 1;
    assert_fails(floop_check_reserved(reserved, sizeof reserved, "my_call"), FLOOP_EINVAL,
                 "my_call");
}

TEST(registered_id_keeps_the_loop_alive_until_it_is_cancelled)
{
    const floop_id id = register_listener(loop, "a");
    assert_true(floop_is_alive(loop));
    assert_true(floop_cancel(loop, id));
    assert_log("ended-a ~data");
    assert_false(floop_is_alive(loop));
}

TEST(registered_id_ends_with_its_signal_or_its_loop)
{
    floop_controller *controller = new_controller(loop);
    assert_ok(floop_bind(loop, register_listener(loop, "a"), floop_controller_signal(controller)));
    register_listener(loop, "b");
    floop_abort(controller);
    assert_log("ended-a ~data");
    destroy_loop();
    assert_log("ended-b ~data");
}

static void end_own_id(floop *loop, void *id)
{
    floop_entry entry;
    assert_int_equal(floop_call_stack(loop, &entry, 1), 1);
    assert_int_equal(entry.kind, FLOOP_KIND_LISTENER);
    assert_int_equal(entry.id, *(floop_id *)id);
    cancel_id(loop, id);
    note("in-%s", entry.name);
}

TEST(invoke_runs_under_the_ids_name_and_delays_its_release)
{
    floop_id id = register_listener(loop, "a");
    assert_ok(floop_invoke(loop, id, end_own_id, &id));
    assert_log("ended-a in-a ~data");
    assert_fails(floop_invoke(loop, id, end_own_id, &id), FLOOP_ESTALE, "floop_invoke");
}

static void invoke_again(floop *loop, void *id)
{
    assert_ok(floop_invoke(loop, *(floop_id *)id, cancel_id, id));
    note("outer-returns");
}

TEST(release_waits_for_the_outermost_invocation)
{
    floop_id id = register_listener(loop, "a");
    assert_ok(floop_invoke(loop, id, invoke_again, &id));
    assert_log("ended-a outer-returns ~data");
}

/* A queue of events, each of which is one character. */
struct device {
    floop_id listener;
    const char *arriving;
    double arrives_at;
    const char *gathered;
    floop_fn *on_event;
    floop_id input;
};

static double gather(floop *loop, void *self)
{
    struct device *device = self;
    if (device->arriving && floop_now(loop) >= device->arrives_at) {
        device->gathered = device->arriving;
        device->arriving = NULL;
    }
    if (device->gathered && *device->gathered)
        return 0;
    return device->arriving ? device->arrives_at - floop_now(loop) : -1;
}

static bool deliver(floop *loop, void *self)
{
    struct device *device = self;
    if (!device->gathered || !*device->gathered)
        return false;
    char name[] = {*device->gathered++, '\0'};
    assert_ok(floop_invoke(loop, device->listener, device->on_event, name));
    return true;
}

static void plug_in(floop *loop, struct device *device)
{
    device->listener = floop_register(loop, &(floop_registration){.name = "listener"});
    floop_keep_alive(loop, device->listener, false);
    device->input = floop_add_input(
        loop, &(floop_input){.name = "keys", .gather = gather, .deliver = deliver, .self = device});
    assert_true(device->input);
}

static void log_key_and_microtask(floop *loop, void *name)
{
    log_phase(loop, name);
    log_from_microtask(loop, label("microtask"));
}

TEST(input_is_delivered_in_the_poll_phase_with_a_checkpoint_after_each)
{
    plug_in(loop, &(struct device){.arriving = "ab", .on_event = log_key_and_microtask});
    assert_false(floop_is_alive(loop));
    floop_set_immediate(loop, log_name, label("immediate"));
    assert_ok(floop_run(loop));
    assert_log("a:poll microtask b:poll microtask immediate");
}

TEST(waiting_input_is_delivered_at_the_start_of_a_frame)
{
    plug_in(loop, &(struct device){.arriving = "ab", .on_event = log_key_and_microtask});
    floop_request_animation_frame(loop, log_frame, label("draw"));
    assert_ok(floop_run(loop));
    assert_log("a:frame microtask b:frame microtask draw");
}

static void request_redraw(floop *loop, void *name)
{
    log_name(loop, name);
    floop_request_animation_frame(loop, log_frame, label("redraw"));
}

TEST(request_from_a_frames_input_joins_that_frame)
{
    plug_in(loop, &(struct device){.arriving = "ab", .on_event = request_redraw});
    floop_set_immediate(loop, do_nothing, NULL);
    assert_ok(floop_run(loop));
    assert_log("a b redraw redraw");
    assert_int_equal(stats_of(loop).frames, 1);
}

TEST(loop_sleeps_no_longer_than_gather_allows)
{
    plug_in(loop, &(struct device){.arriving = "a", .arrives_at = 30, .on_event = log_time});
    floop_set_timeout(loop, log_time, 100, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("a@30 timer@100");
}

static floop_id victim;

static void cancel_victim(floop *loop, void *name)
{
    log_name(loop, name);
    assert_true(floop_cancel(loop, victim));
}

TEST(input_can_be_removed_from_its_own_callback)
{
    struct device first = {.arriving = "ab", .on_event = cancel_victim};
    plug_in(loop, &first);
    victim = first.input;
    plug_in(loop, &(struct device){.arriving = "xy", .on_event = log_name});
    floop_set_timeout(loop, do_nothing, 5, NULL);
    assert_ok(floop_run(loop));
    assert_log("a x y");
}

static void stop_after_logging(floop *loop, void *name)
{
    log_name(loop, name);
    floop_stop(loop);
}

TEST(frame_that_is_stopped_in_its_input_goes_on_in_the_next_run)
{
    plug_in(loop, &(struct device){.arriving = "ab", .on_event = stop_after_logging});
    floop_request_animation_frame(loop, log_frame, label("draw"));
    for (int i = 0; i < 3; i++) {
        assert_ok(floop_run(loop));
        note("|");
    }
    assert_log("a | b | draw |");
}

static bool log_present(floop *loop, void *self)
{
    note("present");
    return true;
}

TEST(frame_whose_input_cancels_the_last_request_does_not_present)
{
    plug_in(loop, &(struct device){.arriving = "a", .on_event = cancel_victim});
    floop_set_display(loop, &(floop_display){.present = log_present});
    victim = floop_request_animation_frame(loop, log_frame, label("draw"));
    assert_ok(floop_run(loop));
    assert_log("a");
    assert_int_equal(stats_of(loop).frames, 0);
}

static double gather_a_flood(floop *loop, void *self)
{
    int *waiting = self;
    *waiting = 100;
    return 0;
}

static bool deliver_slowly(floop *loop, void *self)
{
    int *waiting = self;
    return (*waiting)-- > 0 && floop_advance(loop, 0.1) == 0;
}

TEST(endless_input_starves_neither_frames_nor_timers)
{
    floop_add_input(
        loop,
        &(floop_input){.gather = gather_a_flood, .deliver = deliver_slowly, .self = &(int){0}});
    floop_request_animation_frame(loop, log_frame, label("frame"));
    floop_set_timeout(loop, log_name, 200, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("frame timer");
}

TEST(bad_registrations_and_inputs_are_refused)
{
    assert_refused(floop_register(loop, &(floop_registration){.reserved[0] = loop}), FLOOP_EINVAL,
                   "reserved");
    assert_refused(floop_add_input(loop, NULL), FLOOP_EINVAL, "floop_add_input");
    assert_refused(floop_add_input(loop, &(floop_input){.gather = gather}), FLOOP_EINVAL,
                   "floop_add_input");
    assert_refused(floop_add_input(loop, &(floop_input){.deliver = deliver}), FLOOP_EINVAL,
                   "floop_add_input");
    const floop_input reserved = {.gather = gather, .deliver = deliver, .reserved[1] = loop};
    assert_refused(floop_add_input(loop, &reserved), FLOOP_EINVAL, "reserved");
    assert_fails(floop_invoke(loop, register_listener(loop, "a"), NULL, NULL), FLOOP_EINVAL,
                 "floop_invoke");
}

static floop_id leaving_input;

static double gather_and_leave(floop *loop, void *name)
{
    floop_cancel(loop, leaving_input);
    log_name(loop, name);
    return 0;
}

static double gather_something(floop *loop, void *self)
{
    return 0;
}

static bool deliver_and_leave(floop *loop, void *name)
{
    gather_and_leave(loop, name);
    return false;
}

TEST(input_that_removes_itself_is_released_after_its_hook)
{
    const floop_input inputs[] = {
        {.gather = gather_and_leave, .deliver = deliver_and_leave, .self = label("gather")},
        {.gather = gather_something, .deliver = deliver_and_leave, .self = label("deliver")},
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        leaving_input = floop_add_input(loop, &inputs[i]);
        assert_ok(floop_on_release(loop, leaving_input, log_release));
        assert_ok(floop_dispatch(loop, INFINITY));
    }
    assert_log("gather ~gather deliver ~deliver");
}

static double has_one_event(floop *loop, void *events_left)
{
    return *(int *)events_left > 0 ? 0 : -1;
}

static bool deliver_in_brackets(floop *loop, void *events_left)
{
    if (*(int *)events_left == 0)
        return false;
    --*(int *)events_left;
    assert_ok(floop_enter(loop, "key"));
    floop_queue_microtask(loop, log_name, label("microtask"));
    assert_ok(floop_leave(loop));
    note("left");
    return true;
}

TEST(input_may_deliver_between_enter_and_leave)
{
    static int events_left = 2;
    assert_true(floop_add_input(loop, &(floop_input){.name = "keys",
                                                     .gather = has_one_event,
                                                     .deliver = deliver_in_brackets,
                                                     .self = &events_left}));
    floop_set_timeout(loop, do_nothing, 10, NULL);
    assert_ok(floop_run(loop));
    assert_log("microtask left microtask left");
}
