/* Every call is made from another thread while the loop is busy, so that ThreadSanitizer sees any
 * that touches the loop before it refuses. */
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include <frameloop/held.h>
#include <frameloop/uv.h>

#include "crew.h"

#define REFUSED(condition) \
    (forget_last_error(), expect((condition) && floop_last_error() == FLOOP_ETHREAD))
#define FAILS(call) REFUSED((call) == FLOOP_ETHREAD)
#define GIVES_NOTHING(call) REFUSED(!(call))

struct property {
    floop *loop;
    floop_id id;
    floop_promise *promise;
    floop_controller *controller;
    floop_signal *signal;
    floop_target *target;
    floop_timeline *line;
    atomic_bool done;
};

static floop_result never_async(floop *loop, void *data)
{
    expect(false);
    return floop_nothing();
}

static floop_result never_work(floop_work *work, void *data)
{
    return never_async(NULL, data);
}

static void never_watch(floop *loop, floop_descriptor fd, unsigned events, void *data)
{
    expect(false);
}

static void never_signal(floop *loop, int number, void *data)
{
    expect(false);
}

static void never_priority(floop *loop, floop_signal *signal, floop_priority previous, void *data)
{
    expect(false);
}

static void use_the_loop(floop *loop, floop_id id)
{
    floop_stats stats;
    floop_stop(loop);
    FAILS(floop_run(loop));
    FAILS(floop_run_for(loop, 1));
    FAILS(floop_destroy(loop));
    FAILS(floop_advance(loop, 1));
    FAILS(floop_hold_clock(loop, true));
    REFUSED(isnan(floop_now(loop)));
    GIVES_NOTHING(floop_cancel(loop, id));
    FAILS(floop_keep_alive(loop, id, false));
    FAILS(floop_on_release(loop, id, log_release));
    FAILS(floop_restart_timer(loop, id, 1));
    FAILS(floop_set_data(loop, label("intruder"), log_release));
    GIVES_NOTHING(floop_get_data(loop));
    GIVES_NOTHING(floop_intern_name(loop, "intruder"));
    FAILS(floop_set_limit(loop, FLOOP_LIMIT_IDS, 1));
    GIVES_NOTHING(floop_get_limit(loop, FLOOP_LIMIT_IDS));
    FAILS(floop_fd(loop));
    FAILS(floop_dispatch(loop, 1));
    REFUSED(floop_timeout(loop) < 0);
    GIVES_NOTHING(floop_is_alive(loop));
    FAILS(floop_enter(loop, NULL));
    FAILS(floop_leave(loop));
    FAILS(floop_set_frame_clock(loop, do_nothing, NULL));
    FAILS(floop_frame_tick(loop, -1, 0));
    GIVES_NOTHING(floop_frame_wanted(loop));
    GIVES_NOTHING(floop_current_frame(loop));
    GIVES_NOTHING(floop_current_idle(loop));
    GIVES_NOTHING(floop_current_phase(loop));
    GIVES_NOTHING(floop_should_yield(loop));
    GIVES_NOTHING(floop_call_stack(loop, NULL, 0));
    GIVES_NOTHING(floop_list_alive(loop, NULL, 0));
    GIVES_NOTHING(floop_uv(loop));
    FAILS(floop_on_report(loop, NULL, NULL));
    FAILS(floop_get_stats(loop, &stats));
    FAILS(floop_trace_start(loop, "/dev/null"));
    FAILS(floop_trace_stop(loop));
    FAILS(floop_set_display(loop, NULL));
    FAILS(floop_report_vsync(loop, 0, 1));
    FAILS(floop_set_frame_rate(loop, 30));
    FAILS(floop_set_frame_preference(loop, FLOOP_PREFER_LATENCY));
    FAILS(floop_invoke(loop, id, log_name, label("invoked")));
    FAILS(floop_release_since(loop, floop_mark_borrowed(loop)));
}

static void schedule(floop *loop)
{
    void *name = label("intruder");
    GIVES_NOTHING(floop_set_timeout(loop, log_name, 0, name));
    GIVES_NOTHING(floop_set_interval(loop, log_name, 0, name));
    GIVES_NOTHING(floop_set_immediate(loop, log_name, name));
    GIVES_NOTHING(floop_post_task(loop, log_name, NULL, name));
    GIVES_NOTHING(floop_post_task_owned(loop, log_name, NULL, name, log_release));
    GIVES_NOTHING(floop_request_animation_frame(loop, log_frame, name));
    GIVES_NOTHING(floop_request_idle_callback(loop, log_idle, 0, name));
    GIVES_NOTHING(floop_watch(loop, 0, FLOOP_READABLE, never_watch, NULL));
    GIVES_NOTHING(floop_register(loop, &(floop_registration){.name = name}));
    GIVES_NOTHING(floop_sender_create(loop));
    FAILS(floop_queue_microtask(loop, log_name, name));
    FAILS(floop_next_tick(loop, log_name, name));
    FAILS(floop_call_as_task(loop, log_name, NULL, name));
    FAILS(floop_get_task_options(loop, &(floop_task_options){0}));
}

static void use_promises(floop *loop, floop_promise *promise)
{
    void *name = label("intruder");
    GIVES_NOTHING(floop_promise_create(loop));
    GIVES_NOTHING(floop_resolved(loop, floop_text("released")));
    GIVES_NOTHING(floop_then(promise, log_result, log_result, name));
    GIVES_NOTHING(floop_finally(promise, log_result, name));
    GIVES_NOTHING(floop_all(loop, FLOOP_PROMISES(promise)));
    GIVES_NOTHING(floop_race(loop, FLOOP_PROMISES(promise)));
    GIVES_NOTHING(floop_async(loop, never_async, NULL));
    GIVES_NOTHING(floop_register_coroutine(loop, log_release, name));
    GIVES_NOTHING(floop_sleep(loop, 0, NULL));
    GIVES_NOTHING(floop_next_frame(loop, NULL));
    GIVES_NOTHING(floop_next_idle(loop, 0, NULL));
    GIVES_NOTHING(floop_yield(loop));
    GIVES_NOTHING(floop_run_task(loop, never_async, NULL, NULL));
    GIVES_NOTHING(floop_promise_create_lent(loop));
    GIVES_NOTHING(floop_promise_create_held(loop, "floop_promise_create_held"));
    FAILS(floop_cancel_if_unwanted(promise, 1));
    FAILS(floop_resolve(promise, floop_text("released")));
    FAILS(floop_reject(promise, floop_text("released")));
    FAILS(floop_promise_on_release(promise, log_release));
    expect(floop_promise_result(promise).error == FLOOP_ETHREAD);
    expect(floop_run_until(promise).error == FLOOP_ETHREAD);
    expect(floop_await(promise).error < 0);
    const floop_result followed = floop_follow_and_release(promise);
    expect(followed.error == FLOOP_ETHREAD);
    floop_result_release(followed);
}

static void use_signals_and_events(const struct property *property)
{
    floop *loop = property->loop;
    void *name = label("intruder");
    GIVES_NOTHING(floop_controller_create(loop));
    GIVES_NOTHING(floop_signal_timeout(loop, 1));
    GIVES_NOTHING(floop_signal_hold(property->signal));
    GIVES_NOTHING(floop_signal_any(loop, FLOOP_SIGNALS(property->signal)));
    GIVES_NOTHING(floop_on_abort(property->signal, log_name, name));
    GIVES_NOTHING(floop_task_signal_any(loop, FLOOP_SIGNALS(property->signal), NULL));
    GIVES_NOTHING(floop_on_priority_change(property->signal, never_priority, NULL));
    FAILS(floop_abort(property->controller));
    FAILS(floop_abort_with(property->controller, floop_text("released")));
    FAILS(floop_set_priority(property->controller, FLOOP_PRIORITY_BACKGROUND));
    FAILS(floop_bind(loop, property->id, property->signal));
    GIVES_NOTHING(floop_target_create(loop));
    GIVES_NOTHING(floop_listen(property->target, "key", log_event, NULL, name));
    GIVES_NOTHING(floop_next_event(property->target, "key", NULL));
    FAILS(floop_dispatch_event(property->target, "key", floop_text("released")));
    expect(!floop_signal_aborted(property->signal));
}

static void use_time_lines(floop *loop, floop_timeline *line)
{
    void *name = label("intruder");
    GIVES_NOTHING(floop_timeline_create(loop));
    REFUSED(isnan(floop_timeline_now(line)));
    REFUSED(isnan(floop_timeline_elapsed(line)));
    REFUSED(isnan(floop_timeline_rate(line)));
    GIVES_NOTHING(floop_timeline_paused(line));
    FAILS(floop_timeline_pause(line));
    FAILS(floop_timeline_resume(line));
    FAILS(floop_timeline_set_rate(line, 2));
    GIVES_NOTHING(floop_timeline_set_timeout(line, log_name, 0, name));
    GIVES_NOTHING(floop_timeline_set_interval(line, log_name, 0, name));
    GIVES_NOTHING(floop_timeline_sleep(line, 0, NULL));
    GIVES_NOTHING(floop_timeline_signal_timeout(line, 0));
    REFUSED((floop_timeline_release(line), true));
}

static void use_io(floop *loop, floop_id id)
{
    floop_address address;
    GIVES_NOTHING(floop_read_file(loop, "/dev/null", NULL));
    GIVES_NOTHING(floop_write_file_shared(loop, "/dev/null", "", 0, floop_text(""), NULL));
    GIVES_NOTHING(floop_append_file(loop, "/dev/null", "", 0, NULL));
    GIVES_NOTHING(floop_make_directory(loop, "", NULL, NULL));
    GIVES_NOTHING(floop_remove(loop, "", NULL, NULL));
    GIVES_NOTHING(floop_rename(loop, "", "", NULL, NULL));
    GIVES_NOTHING(floop_copy(loop, "", "", NULL, NULL));
    GIVES_NOTHING(floop_stat(loop, "/", NULL));
    GIVES_NOTHING(floop_list_directory(loop, "/", NULL));
    GIVES_NOTHING(floop_watch_file(loop, "/dev/null"));
    GIVES_NOTHING(floop_watch_tree(loop, "/dev/null", NULL));
    GIVES_NOTHING(floop_run_work(loop, never_work, NULL, NULL));
    GIVES_NOTHING(floop_lookup(loop, "127.0.0.1", NULL));
    GIVES_NOTHING(floop_tcp_listen(loop, "127.0.0.1", 0, NULL));
    GIVES_NOTHING(floop_udp_bind(loop, "127.0.0.1", 0, NULL));
    GIVES_NOTHING(floop_on_os_signal(loop, SIGTERM, never_signal, NULL));
    GIVES_NOTHING(floop_source_target(loop, id));
    GIVES_NOTHING(floop_tcp_read(loop, id, NULL));
    FAILS(floop_tcp_write(loop, id, "", 0));
    FAILS(floop_tcp_destroy(loop, id));
    FAILS(floop_local_address(loop, id, &address));
    FAILS(floop_watch_events(loop, id, 0));
    FAILS(floop_set_wake_callback(loop, NULL, NULL));
}

static void use_streams(floop *loop, floop_id id)
{
    GIVES_NOTHING(floop_open_file_stream(loop, "/dev/null", NULL, NULL));
    GIVES_NOTHING(floop_stdin(loop));
    GIVES_NOTHING(floop_stdout(loop));
    GIVES_NOTHING(floop_stderr(loop));
    GIVES_NOTHING(floop_stream_open(loop, -1));
    GIVES_NOTHING(floop_add_stream(loop, NULL));
    GIVES_NOTHING(floop_stream_read(loop, id, NULL));
    GIVES_NOTHING(floop_stream_read_line(loop, id, NULL));
    GIVES_NOTHING(floop_stream_flush(loop, id, NULL));
    GIVES_NOTHING(floop_stream_finish(loop, id, NULL));
    GIVES_NOTHING(floop_stream_copy(loop, id, id, NULL));
    GIVES_NOTHING(floop_stream_queued(loop, id));
    GIVES_NOTHING(floop_ipc_listen(loop, "", NULL));
    GIVES_NOTHING(floop_ipc_connect(loop, "", NULL));
    GIVES_NOTHING(floop_spawn(loop, FLOOP_STRINGS("true"), NULL, NULL));
    GIVES_NOTHING(floop_run_command(loop, FLOOP_STRINGS("true"), NULL));
    FAILS(floop_stream_write(loop, id, "", 0));
    FAILS(floop_stream_write_shared(loop, id, "", 0, floop_text("")));
    FAILS(floop_stream_pause(loop, id, true));
    FAILS(floop_stream_end(loop, id));
    FAILS(floop_stream_destroy(loop, id));
    FAILS(floop_stream_set_half_open(loop, id, true));
    FAILS(floop_wake_stream(loop, id));
    FAILS(floop_kill(loop, id, 0));
}

static void intrude(int member, void *data)
{
    struct property *property = data;
    use_the_loop(property->loop, property->id);
    schedule(property->loop);
    use_promises(property->loop, property->promise);
    use_signals_and_events(property);
    use_time_lines(property->loop, property->line);
    use_io(property->loop, property->id);
    use_streams(property->loop, property->id);
    property->done = true;
}

static floop_result keep_busy(floop *loop, void *data)
{
    const struct property *property = data;
    do {
        floop_await(floop_sleep(loop, 1, property->signal));
        floop_await(floop_next_frame(loop, property->signal));
        floop_promise_release(floop_promise_retain(property->promise));
    } while (!property->done);
    return floop_text("done");
}

TEST(every_call_from_another_thread_is_refused_and_changes_nothing)
{
    struct property property = {
        .loop = loop,
        .id = floop_set_timeout(loop, log_name, 1e12, label("timer")),
        .promise = floop_promise_create(loop),
        .controller = floop_controller_create(loop),
        .target = floop_target_create(loop),
        .line = floop_timeline_create(loop),
    };
    property.signal = floop_controller_signal(property.controller);
    floop_listen(property.target, "key", log_event, NULL, label("key"));

    start_crew(1, intrude, &property);
    assert_result(floop_run_until(floop_async(loop, keep_busy, &property)), "=done");
    join_crew();

    assert_int_equal(floop_promise_result(property.promise).error, FLOOP_EPENDING);
    assert_ok(floop_run(loop));
    assert_log("timer");
    floop_promise_release(property.promise);
    floop_controller_release(property.controller);
    floop_target_release(property.target);
    floop_timeline_release(property.line);
}

static void wait_for_abort(int member, void *signal)
{
    while (!floop_signal_aborted(signal))
        usleep(50);
}

TEST(any_thread_may_ask_whether_a_signal_has_aborted)
{
    floop_signal *timeout = floop_signal_timeout(loop, 5);
    floop_signal *signal = floop_signal_retain(floop_signal_any(loop, FLOOP_SIGNALS(timeout)));
    start_crew(CREW_SIZE, wait_for_abort, signal);
    assert_ok(floop_run(loop));
    join_crew();
    assert_int_equal(floop_signal_reason(signal).error, FLOOP_ETIMEDOUT);
    floop_signal_release(signal);
}
