/* Traces, written to real files and parsed. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "helpers.h"
#include "trace_reader.h"

static const char *start_trace(floop *loop)
{
    const char *path = temp_path("trace.json");
    assert_ok(floop_trace_start(loop, path));
    return path;
}

static const json_t *run_and_read(floop *loop, const char *path)
{
    assert_ok(floop_run(loop));
    assert_ok(floop_trace_stop(loop));
    take_log();
    return read_trace(path);
}

static void on_key(floop *loop, const floop_event *event, void *data)
{
    floop_queue_microtask(loop, do_nothing, NULL);
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    assert_ok(floop_advance(loop, 2));
}

static void press(floop *loop, void *keyboard)
{
    floop_dispatch_event(keyboard, "key", floop_nothing());
    floop_request_animation_frame(loop, draw, NULL);
}

static bool present(floop *loop, void *self)
{
    return true;
}

static const json_t *trace_a_key_press(floop *loop)
{
    floop_target *keyboard = new_target(loop);
    floop_listen(keyboard, "key", on_key, NULL, NULL);
    floop_set_display(loop, &(floop_display){.present = present});
    const char *path = start_trace(loop);
    floop_set_timeout(loop, press, 12.345, keyboard);
    return run_and_read(loop, path);
}

TEST(slices_have_the_names_order_and_nesting_of_the_run)
{
    log_slices(trace_a_key_press(loop));
    assert_log("sleep( ) press( on_key( ) ) do_nothing( ) frame( draw( ) present( ) )");
}

TEST(callback_has_its_kind_phase_and_time)
{
    const json_t *events = trace_a_key_press(loop);
    const char *const names[] = {"press", "on_key", "do_nothing", "draw"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const json_t *event = find_event(events, "B", names[i]);
        const json_t *arguments = json_object_get(event, "args");
        note("%s:%s", text_of(arguments, "kind"), text_of(arguments, "phase"));
        assert_ms(time_ms_of(event), 12.345);
    }
    assert_log("timeout:timers listener:timers microtask:timers frame:frame");
    assert_ms(time_ms_of(find_event(events, "B", "present")), 14.345);
}

TEST(arrows_lead_from_where_each_callback_was_scheduled)
{
    log_arrows(trace_a_key_press(loop));
    assert_log("main>press on_key>do_nothing press>draw");
}

static floop_result finish(floop *loop, floop_result result, void *data)
{
    return result;
}

static floop_result load(floop *loop, void *data)
{
    return floop_await(floop_sleep(loop, 5, NULL));
}

static void begin(floop *loop, void *data)
{
    floop_then(floop_async(loop, load, NULL), finish, NULL, NULL);
}

TEST(async_function_has_a_slice_for_each_stretch_between_awaits)
{
    const char *path = start_trace(loop);
    floop_set_immediate(loop, begin, NULL);
    const json_t *events = run_and_read(loop, path);
    log_slices(events);
    assert_log("begin( load( ) ) sleep( ) floop_sleep( ) load( ) finish( )");
    log_arrows(events);
    assert_log("main>begin begin>load load>floop_sleep load>load begin>finish");
}

static void parent(floop *loop, void *data)
{
    floop_post_task_named(loop, "culprit", do_work, NULL, data);
}

static void grandparent(floop *loop, void *data)
{
    floop_queue_microtask(loop, parent, data);
}

TEST(missed_frame_is_marked_and_reported_with_the_chain_that_scheduled_its_culprit)
{
    const char *path = start_trace(loop);
    floop_request_animation_frame(loop, request_second_frame, NULL);
    floop_set_timeout(loop, grandparent, 5, &(struct work){"work", 50});
    const json_t *mark = find_event(run_and_read(loop, path), "i", "missed vsync");
    const json_t *arguments = json_object_get(mark, "args");
    assert_int_equal(json_integer_value(json_object_get(arguments, "missed")), 2);
    assert_string_equal(text_of(arguments, "blame"), "culprit");
    /* Perfetto would hide a mark of the thread's own under the frame's first callback. */
    assert_string_equal(text_of(mark, "s"), "p");

    const char *chain = "parent <- grandparent <- main";
    assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->chain, chain);
    assert_string_equal(last_report(FLOOP_REPORT_LONG_TASK)->chain, chain);
    assert_contains(last_report(FLOOP_REPORT_LONG_TASK)->message, chain);
}

static void recur(floop *loop, void *data)
{
    int *left = data;
    if (--*left > 0)
        floop_set_immediate(loop, recur, left);
    else
        assert_ok(floop_advance(loop, 60));
}

TEST(long_run_keeps_its_arrows_and_a_short_chain)
{
    int beats = 0;
    const char *path = start_trace(loop);
    floop_id interval = floop_set_interval(loop, count_call, 100, &beats);
    floop_set_timeout(loop, cancel_id, 350, &interval);
    floop_set_immediate(loop, recur, &(int){17000});
    log_arrows(run_and_read(loop, path));
    assert_contains(take_log(), "recur>recur main>count_call main>cancel_id");
    assert_int_equal(beats, 3);
    assert_in_range(strlen(last_report(FLOOP_REPORT_LONG_TASK)->chain), 10, 200);
}

TEST(hostile_names_stay_text)
{
    const char *const names[][2] = {
        {"\"},{\"ph\":\"E\"}", NULL},
        {"back\\slash\\", NULL},
        {"line\nbreak\ttab\x01\x1f\x7f", NULL},
        {"%s%n%%", NULL},
        {"é 日本 🎮", NULL},
        {"stray\x80\xff", "stray\uFFFD\uFFFD"},
        {"cut\xe6\x97", "cut\uFFFD\uFFFD"},
        {"overlong\xc0\xa2", "overlong\uFFFD\uFFFD"},
        {"surrogate\xed\xa0\x80", "surrogate\uFFFD\uFFFD\uFFFD"},
        {"beyond\xf4\x90\x80\x80", "beyond\uFFFD\uFFFD\uFFFD\uFFFD"},
    };
    const char *path = start_trace(loop);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        floop_set_immediate_named(loop, names[i][0], do_nothing, NULL);
    const json_t *events = run_and_read(loop, path);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        find_event(events, "B", names[i][1] ? names[i][1] : names[i][0]);
}

static void restart_trace(floop *loop, void *path)
{
    floop_set_immediate(loop, do_nothing, NULL);
    assert_ok(floop_trace_stop(loop));
    assert_ok(floop_trace_start(loop, path));
    floop_set_immediate(loop, stop_loop, NULL);
}

TEST(trace_can_stop_and_start_inside_a_callback)
{
    const char *first = start_trace(loop);
    const char *second = temp_path("second.json");
    floop_set_immediate(loop, restart_trace, label(second));
    log_arrows(run_and_read(loop, second));
    log_slices(read_trace(first));
    assert_log("restart_trace>stop_loop restart_trace( )");
}

TEST(destroy_completes_a_trace_of_a_real_clock)
{
    loop = use_loop(NULL);
    const char *path = start_trace(loop);
    floop_set_timeout(loop, stop_loop, 200, NULL);
    assert_ok(floop_run(loop));
    floop_async(loop, load, NULL);
    destroy_loop();
    const json_t *events = read_trace(path);
    find_event(events, "B", "sleep");
    assert_true(time_ms_of(find_event(events, "B", "stop_loop")) >= 200);
}

NATIVE_TEST(trace_that_cannot_start_is_a_clear_error)
{
    assert_ok(floop_trace_stop(loop));
    assert_fails(floop_trace_start(loop, NULL), FLOOP_EINVAL, "path");
    assert_fails(floop_trace_start(loop, temp_path("absent/t.json")), -ENOENT, "absent/t.json");
    assert_fails(floop_trace_start(loop, temp_path("")), -EISDIR, "directory");
#ifndef _WIN32 /* Windows has no device that is always full. */
    assert_fails(floop_trace_start(loop, "/dev/full"), -ENOSPC, "/dev/full");
#endif

    const char *path = start_trace(loop);
    assert_fails(floop_trace_start(loop, path), FLOOP_EINVAL, "already");
    run_and_read(loop, path);
}

#ifndef _WIN32 /* Windows has no limit on the size of files, and no SIGPIPE. */
static void ignore_signal(int number)
{
}

/* Stands in for a disk that fills up, and returns the limit that there was. */
static rlim_t limit_file_size(rlim_t bytes)
{
    struct rlimit limit;
    signal(SIGXFSZ, ignore_signal);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, limit.rlim_max});
    return limit.rlim_cur;
}

NATIVE_TEST(disk_that_fills_up_stops_the_trace_with_one_report_and_the_loop_goes_on)
{
    int left = 2000;
    start_trace(loop);
    floop_set_immediate(loop, recur, &left);
    const rlim_t before = limit_file_size(20000);
    const int error = floop_run(loop);
    limit_file_size(before);

    assert_ok(error);
    assert_int_equal(left, 0);
    assert_int_equal(report_count(FLOOP_REPORT_TRACE_ERROR), 1);
    assert_int_equal(last_report(FLOOP_REPORT_TRACE_ERROR)->error, -EFBIG);
    assert_contains(last_report(FLOOP_REPORT_TRACE_ERROR)->message, "trace.json");
    run_and_read(loop, start_trace(loop));
}

NATIVE_TEST(failure_to_write_the_end_is_an_error_of_stop_and_a_report_of_destroy)
{
    start_trace(loop);
    const rlim_t before = limit_file_size(0);
    const int error = floop_trace_stop(loop);
    limit_file_size(before);
    assert_int_equal(error, -EFBIG);

    start_trace(loop);
    limit_file_size(0);
    destroy_loop();
    limit_file_size(before);
    assert_int_equal(report_count(FLOOP_REPORT_TRACE_ERROR), 1);
}

NATIVE_TEST(reader_that_goes_away_is_an_error_and_not_a_sigpipe)
{
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_ok(floop_trace_start(loop, path));
    close(ends[0]);
    close(ends[1]);
    assert_fails(floop_trace_stop(loop), -EPIPE, path);
}
#endif

TEST(environment_traces_each_loop_to_a_file_of_its_own)
{
    const char *const paths[] = {temp_path("env.json"), temp_path("env.json.2")};
    set_variable("FLOOP_TRACE", paths[0]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        loop = use_clamp(FLOOP_CLAMP_ALWAYS);
        floop_set_immediate_named(loop, paths[i], do_nothing, NULL);
        find_event(run_and_read(loop, paths[i]), "B", paths[i]);
    }
    set_variable("FLOOP_TRACE", temp_path("absent/env.json"));
    assert_refused(floop_create(NULL), -ENOENT, "absent/env.json");
    set_variable("FLOOP_TRACE", "");
    use_loop(NULL);
    set_variable("FLOOP_TRACE", NULL);
}

#ifndef _WIN32 /* Windows has no limit on the size of files. */
static void log_trace_errors(void *data)
{
    note("errors=%d", report_count(FLOOP_REPORT_TRACE_ERROR));
}

NATIVE_TEST(destroy_reports_a_failed_trace_before_it_releases_anything)
{
    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, NULL), log_trace_errors);
    start_trace(loop);
    const rlim_t before = limit_file_size(0);
    destroy_loop();
    limit_file_size(before);
    assert_log("errors=1");
}
#endif
