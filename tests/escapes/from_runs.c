/* An exception or longjmp that leaves a run. The loop must then refuse to run, and be destroyed
 * with each release function called once. The sanitizers and valgrind show that nothing leaks. */
#include <math.h>

#include "callbacks.h"

static void run(floop *loop, void *data)
{
    floop_run(loop);
}

/* `released` is what the log must hold, after "!", once the loop is destroyed. */
static void leave_run_and_destroy(floop *loop, const char *released)
{
    assert_true(escapes_from(run, loop, NULL));
    assert_log("!");
    destroy_loop();
    assert_log(released);
}

TEST(a_timeout)
{
    owned(loop, floop_set_timeout(loop, leave, 1, label("a")));
    owned(loop, floop_set_timeout(loop, log_name, 100, label("b")));
    leave_run_and_destroy(loop, "~a ~b");
}

TEST(an_interval)
{
    owned(loop, floop_set_interval(loop, leave, 1, label("a")));
    leave_run_and_destroy(loop, "~a");
}

static floop_id own_id;

static void cancel_and_leave(floop *loop, void *data)
{
    floop_cancel(loop, own_id);
    leave(loop, data);
}

TEST(an_interval_that_has_cancelled_itself)
{
    own_id = owned(loop, floop_set_interval(loop, cancel_and_leave, 1, label("a")));
    leave_run_and_destroy(loop, "~a");
}

static void restart_and_leave(floop *loop, void *data)
{
    assert_ok(floop_restart_timer(loop, own_id, 5));
    leave(loop, data);
}

TEST(a_timeout_on_a_time_line_that_has_restarted_itself)
{
    floop_timeline *line = floop_timeline_create(loop);
    own_id = owned(loop, floop_timeline_set_timeout(line, restart_and_leave, 1, label("a")));
    leave_run_and_destroy(loop, "~a");
    floop_timeline_release(line);
}

TEST(a_task_with_a_signal)
{
    floop_controller *controller = floop_controller_create(loop);
    const floop_task_options options = {.signal = floop_controller_signal(controller)};
    owned(loop, floop_post_task(loop, leave, &options, label("a")));
    floop_controller_release(controller);
    leave_run_and_destroy(loop, "~a");
}

TEST(a_task_with_a_promise)
{
    floop_promise_on_release(floop_run_task(loop, leave_for_result, NULL, label("a")), log_release);
    leave_run_and_destroy(loop, "~a");
}

TEST(an_immediate)
{
    owned(loop, floop_set_immediate(loop, leave, label("a")));
    leave_run_and_destroy(loop, "~a");
}

static void leave_frame(floop *loop, const floop_frame *frame, void *data)
{
    leave(loop, data);
}

TEST(a_frame)
{
    owned(loop, floop_request_animation_frame(loop, leave_frame, label("a")));
    owned(loop, floop_request_animation_frame(loop, log_frame, label("b")));
    leave_run_and_destroy(loop, "~a ~b");
}

static void leave_idle(floop *loop, const floop_idle *idle, void *data)
{
    leave(loop, data);
}

TEST(an_idle_callback_with_a_timeout)
{
    owned(loop, floop_request_idle_callback(loop, leave_idle, 100, label("a")));
    leave_run_and_destroy(loop, "~a");
}

TEST(a_microtask)
{
    floop_queue_microtask_owned(loop, leave, label("a"), log_release);
    floop_queue_microtask_owned(loop, log_name, label("b"), log_release);
    leave_run_and_destroy(loop, "~a ~b");
}

TEST(a_next_tick)
{
    floop_next_tick_owned(loop, leave, label("a"), log_release);
    leave_run_and_destroy(loop, "~a");
}

static floop_result leave_reaction(floop *loop, floop_result result, void *data)
{
    floop_resolved(loop, floop_pointer(label("loan"), log_release));
    return leave_for_result(loop, data);
}

TEST(a_reaction_with_a_loan)
{
    floop_promise *source = floop_resolved(loop, floop_pointer(label("value"), log_release));
    floop_promise_on_release(floop_then(source, leave_reaction, NULL, label("a")), log_release);
    leave_run_and_destroy(loop, "~loan ~a ~value");
}

TEST(a_finally)
{
    floop_promise *source = floop_resolved(loop, floop_nothing());
    floop_promise_on_release(floop_finally(source, leave_reaction, label("a")), log_release);
    leave_run_and_destroy(loop, "~loan ~a");
}

static void dispatch_key(floop *loop, void *target)
{
    floop_dispatch_event(target, "key", floop_pointer(label("detail"), log_release));
}

TEST(a_listener_under_a_timeout)
{
    floop_target *target = floop_target_create(loop);
    const floop_listen_options once = {.once = true};
    owned(loop, floop_listen(target, "key", leave_listener, &once, label("a")));
    floop_set_timeout(loop, dispatch_key, 1, target);
    leave_run_and_destroy(loop, "~a ~detail");
    floop_target_release(target);
}

TEST(the_listener_of_a_timeout_signal)
{
    floop_signal *signal = floop_signal_timeout(loop, 5);
    owned(loop, floop_on_abort(signal, leave, label("a")));
    owned(loop, floop_on_abort(floop_signal_any(loop, &signal, 1), log_name, label("b")));
    leave_run_and_destroy(loop, "~a ~b");
}

TEST(a_post_from_a_sender)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_send_owned(sender, leave, label("a"), log_release);
    floop_send_owned(sender, log_name, label("b"), log_release);
    floop_sender_release(sender);
    leave_run_and_destroy(loop, "~a ~b");
}

static void leave_watch(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    leave(loop, data);
}

TEST(a_watch)
{
    floop_descriptor ends[2];
    make_socket_pair(ends);
    owned(loop, floop_watch(loop, ends[0], FLOOP_WRITABLE, leave_watch, label("a")));
    leave_run_and_destroy(loop, "~a");
    close_socket(ends[0]);
    close_socket(ends[1]);
}

static void destroy_and_leave(floop *loop, const floop_event *event, void *data)
{
    floop_cancel(loop, event->source);
    leave(loop, data);
}

TEST(each_listener_of_a_stream)
{
    static const char *const types[] = {"data", "line", "end", "close"};
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++) {
        loop = use_loop(NULL);
        floop_descriptor ends[2];
        make_socket_pair(ends);
        const char *type = types[i / 2];
        if (i < 4)
            send_text(ends[1], "one\ntwo\n");
        close_socket(ends[1]);
        const floop_id stream = floop_stream_open(loop, ends[0]);
        floop_listener_fn *listener = i % 2 ? destroy_and_leave : leave_listener;
        owned(loop, floop_on(loop, stream, type, listener, label("a")));
        if (i >= 4)
            floop_stream_read(loop, stream, NULL);
        leave_run_and_destroy(loop, "~a");
    }
}

TEST(a_datagram_listener)
{
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    floop_address address;
    assert_ok(floop_local_address(loop, socket, &address));
    assert_ok(floop_udp_send(loop, socket, address.ip, address.port, "hello", 5));
    owned(loop, floop_on(loop, socket, "message", leave_listener, label("a")));
    leave_run_and_destroy(loop, "~a");
}

static floop_result leave_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    return leave_for_result(loop, data);
}

TEST(a_chunk_of_a_file)
{
    assert_ok(floop_run_until(floop_write_file(loop, temp_path("f"), "abcd", 4, NULL)).error);
    floop_promise *read = floop_read_chunks(loop, temp_path("f"), 2, leave_chunk, label("a"), NULL);
    floop_promise_on_release(read, log_release);
    leave_run_and_destroy(loop, "~a");
}

static floop_result work_until_aborted(floop_work *work, void *data)
{
    while (!floop_work_aborted(work))
        floop_work_progress(work, 1);
    return floop_text("never delivered");
}

static void leave_progress(floop *loop, double progress, void *data)
{
    leave(loop, data);
}

TEST(the_progress_of_work)
{
    floop_promise_on_release(
        floop_run_work_with_progress(loop, work_until_aborted, leave_progress, label("a"), NULL),
        log_release);
    leave_run_and_destroy(loop, "~a");
}

static double always_ready(floop *loop, void *self)
{
    return 0;
}

static bool invoke_registered(floop *loop, void *self)
{
    return floop_invoke(loop, own_id, cancel_and_leave, NULL) == 0;
}

TEST(an_add_ons_listener)
{
    own_id = owned(loop, floop_register(loop, &(floop_registration){.data = label("a")}));
    const floop_input input = {
        .name = "keys", .gather = always_ready, .deliver = invoke_registered};
    assert_true(floop_add_input(loop, &input));
    leave_run_and_destroy(loop, "~a");
}

static void leave_report(floop *loop, const floop_report *report, void *data)
{
    leave(loop, data);
}

TEST(the_report_hook)
{
    floop_on_report(loop, leave_report, NULL);
    floop_resolved(loop, floop_error_with(floop_pointer(label("a"), log_release), 0, "unhandled"));
    leave_run_and_destroy(loop, "~a");
}

static bool leave_present(floop *loop, void *self)
{
    leave(loop, self);
    return true;
}

TEST(the_present)
{
    floop_set_display(loop, &(floop_display){.present = leave_present});
    floop_next_frame(loop, NULL);
    leave_run_and_destroy(loop, "");
}

static void release_and_leave(void *data)
{
    leave(NULL, data);
}

TEST(a_release_function_is_not_called_again)
{
    floop_on_release(loop, floop_set_immediate(loop, do_nothing, NULL), release_and_leave);
    leave_run_and_destroy(loop, "");
}

static floop_result sleep_long(floop *loop, void *data)
{
    note("%s", error_name(floop_await(floop_sleep(loop, 1000, NULL)).error));
    return floop_nothing();
}

TEST(async_functions_are_still_unwound)
{
    floop_async(loop, sleep_long, NULL);
    floop_set_timeout(loop, leave, 1, NULL);
    leave_run_and_destroy(loop, "ECANCELED");
}

static void run_for(floop *loop, void *data)
{
    floop_run_for(loop, 100);
}

static void run_until(floop *loop, void *data)
{
    floop_run_until(floop_sleep(loop, 100, NULL));
}

static void dispatch(floop *loop, void *data)
{
    floop_dispatch(loop, INFINITY);
}

static void tick(floop *loop, void *data)
{
    floop_frame_tick(loop, -1, 0);
}

static void bracket(floop *loop, void *data)
{
    floop_enter(loop, NULL);
    floop_leave(loop);
}

TEST(each_way_to_run_refuses_afterwards_and_names_the_callback)
{
    static floop_fn *const ways[] = {run, run_for, run_until, dispatch, tick, bracket};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        loop = use_loop(&(floop_options){.virtual_time = true});
        floop_queue_microtask_named(loop, "load_level", leave, NULL, NULL);
        assert_true(escapes_from(ways[i], loop, NULL));
        assert_fails(floop_run(loop), FLOOP_EUNWOUND, "longjmp from load_level has left a run");
        assert_fails(floop_dispatch(loop, 0), FLOOP_EUNWOUND, "floop_dispatch");
        assert_fails(floop_frame_tick(loop, -1, 0), FLOOP_EUNWOUND, "only be destroyed");
        assert_int_equal(floop_run_until(floop_sleep(loop, 0, NULL)).error, FLOOP_EUNWOUND);
        assert_true(floop_timeout(loop) < 0);
        floop_queue_microtask(loop, log_name, label("late"));
        bracket(loop, NULL);
        assert_log("!");
    }
}

/* Each frame has a large array that is never written, so it hides what was on the stack. */
static __attribute__((noinline)) void use_stack_then(floop_fn *fn, floop *loop, int depth)
{
    volatile char unused[2048];
    unused[0] = 0;
    if (depth > 0)
        use_stack_then(fn, loop, depth - 1);
    else
        fn(loop, NULL);
    unused[1] = unused[0];
}

/* This takes the system's unwinder, which a static program and musl cannot load. */
#if defined(__GLIBC__) || defined(_WIN32)
static void destroy(floop *loop, void *data)
{
    destroy_loop();
}

TEST(destroy_works_from_deeper_than_the_run_was)
{
    floop_set_timeout(loop, leave, 1, NULL);
    assert_true(escapes_from(run, loop, NULL));
    assert_log("!");
    use_stack_then(destroy, loop, 8);
}
#endif

static void run_from_deep(floop *loop, void *data)
{
    use_stack_then(run, loop, 100);
}

TEST(destroy_works_from_far_above_the_run)
{
    floop_set_timeout(loop, leave, 1, NULL);
    assert_true(escapes_from(run_from_deep, loop, NULL));
    destroy_loop();
}

/* Destructors make such calls on the exception's way out, before the loop knows of it. */
TEST(the_loop_can_be_used_before_it_is_destroyed)
{
    floop_target *target = floop_target_create(loop);
    owned(loop, floop_listen(target, "key", leave_listener, NULL, label("a")));
    floop_post_task(loop, dispatch_key, NULL, target);
    assert_true(escapes_from(run, loop, NULL));
    use_stack_then(overwrite_stack, loop, 0);
    overwrite_stack(loop, NULL);
    floop_target_release(target);
    floop_then(floop_yield(loop), log_result, NULL, label("never"));
    destroy_loop();
    assert_log("! ~a ~detail");
}

static void try_to_run(floop *loop, void *data)
{
    note("%s", error_name(floop_run(loop)));
    note("%s", error_name(floop_destroy(loop)));
}

static floop_result try_from_async(floop *loop, void *data)
{
    floop_await(floop_sleep(loop, 1, NULL));
    try_to_run(data, NULL);
    return floop_nothing();
}

static void run_another_loop(floop *loop, void *data)
{
    floop *inner = floop_create(&(floop_options){.virtual_time = true});
    floop_run_until(floop_async(inner, try_from_async, loop));
    floop_destroy(inner);
}

TEST(a_run_that_goes_on_is_not_taken_for_one_that_was_left)
{
    floop_set_immediate(loop, try_to_run, NULL);
    floop_set_immediate(loop, run_another_loop, NULL);
    floop_async(loop, try_from_async, loop);
    assert_ok(floop_run(loop));
    assert_log("ENESTED ENESTED ENESTED ENESTED ENESTED ENESTED");
}
