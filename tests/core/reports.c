/* The report hook: long tasks, starvation, missed frames and unhandled rejections. */
#include <stdio.h>
#include <unistd.h>

#include "helpers.h"

static void run_work(floop *loop, double ms)
{
    floop_post_task(loop, do_work, NULL, &(struct work){"work", ms});
    assert_ok(floop_run(loop));
}

TEST(task_of_fifty_ms_is_reported_with_its_name)
{
    run_work(loop, 49.9);
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 0);
    run_work(loop, 50);
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 1);
    assert_int_equal(stats_of(loop).long_tasks, 1);

    const struct captured_report *report = last_report(FLOOP_REPORT_LONG_TASK);
    assert_string_equal(report->callback, "do_work");
    assert_string_equal(report->chain, "");
    assert_contains(report->message, "do_work");
    assert_contains(report->message, "50");
    assert_ms(report->duration_ms, 50);
    assert_int_equal(report->error, 0);
}

TEST(long_task_threshold_is_an_option)
{
    loop = use_loop(&(floop_options){.virtual_time = true, .long_task_ms = 5});
    run_work(loop, 5);
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 1);

    loop = use_loop(&(floop_options){.virtual_time = true, .long_task_ms = INFINITY});
    run_work(loop, 1e9);
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 0);
}

static void work_here_and_in_a_microtask(floop *loop, void *work)
{
    do_work(loop, work);
    floop_queue_microtask(loop, do_work, work);
}

TEST(tasks_microtasks_count_towards_its_length)
{
    floop_set_immediate(loop, work_here_and_in_a_microtask, &(struct work){"half", 30});
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 1);
    assert_ms(last_report(FLOOP_REPORT_LONG_TASK)->duration_ms, 60);
}

static floop_result load_level(floop *loop, void *data)
{
    floop_await(floop_sleep(loop, 5, NULL));
    assert_ok(floop_advance(loop, 80));
    return floop_nothing();
}

TEST(long_stretch_of_an_async_function_is_blamed_on_that_function)
{
    floop_async(loop, load_level, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(last_report(FLOOP_REPORT_LONG_TASK)->callback, "load_level");
}

TEST(time_between_callbacks_is_nobodys_fault)
{
    floop_set_timeout(loop, do_nothing, 500, NULL);
    floop_post_task(loop, stop_loop, NULL, NULL);
    floop_post_task(loop, do_nothing, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_ok(floop_advance(loop, 100));
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 0);
}

static void block(floop *loop, void *data)
{
    usleep(80000);
}

TEST(long_task_among_short_ones_is_found_on_a_real_clock)
{
    loop = use_loop(NULL);
    for (int i = 0; i < 100; i++)
        floop_post_task(loop, do_nothing, NULL, NULL);
    floop_post_task(loop, block, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(last_report(FLOOP_REPORT_LONG_TASK)->callback, "block");
}

static void spin(floop *loop, void *ms)
{
    assert_ok(floop_advance(loop, *(const double *)ms));
    floop_queue_microtask(loop, spin, ms);
}

TEST(endless_microtasks_starve_everything_and_the_hook_may_stop_them)
{
    floop_on_report(loop, stop_on_starvation, NULL);
    floop_request_animation_frame(loop, log_frame, label("frame"));
    floop_queue_microtask(loop, spin, &(double){0});
    assert_ok(floop_run(loop));
    assert_log("starved-by-spin");
    assert_in_range(stats_of(loop).microtasks, 500000, 502000);
}

TEST(slow_microtasks_are_reported_after_a_second)
{
    floop_on_report(loop, stop_on_starvation, NULL);
    floop_queue_microtask(loop, spin, &(double){10});
    assert_ok(floop_run(loop));
    assert_log("starved-by-spin");
    assert_between(floop_now(loop), 1000, 2000);
}

static void miss_a_frame(floop *loop)
{
    floop_request_animation_frame(loop, request_second_frame, NULL);
    floop_post_task_named(loop, "before", do_work, NULL, &(struct work){"a", 1});
    floop_post_task_named(loop, "culprit", do_work, NULL, &(struct work){"b", 40});
    assert_ok(floop_run(loop));
}

TEST(missed_frame_is_blamed_on_the_callback_that_delayed_it)
{
    miss_a_frame(loop);
    assert_int_equal(report_count(FLOOP_REPORT_MISSED_FRAME), 1);
    const struct captured_report *report = last_report(FLOOP_REPORT_MISSED_FRAME);
    assert_string_equal(report->callback, "culprit");
    assert_contains(report->message, "culprit");
    assert_ms(report->duration_ms, 40);
}

static void draw_too_long(floop *loop, const floop_frame *frame, void *data)
{
    request_second_frame(loop, frame, NULL);
    assert_ok(floop_advance(loop, 40));
}

TEST(missed_frame_can_be_blamed_on_the_frame_before)
{
    floop_request_animation_frame(loop, draw_too_long, NULL);
    floop_post_task(loop, do_nothing, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "draw_too_long");
}

static bool present_slowly(floop *loop, void *self)
{
    return floop_advance(loop, 166) == 0;
}

TEST(missed_frame_can_be_blamed_on_a_present_that_blocks_for_long)
{
    floop_set_display(loop, &(floop_display){.present = present_slowly});
    floop_request_animation_frame(loop, request_second_frame, NULL);
    assert_ok(floop_run(loop));
    assert_contains(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "present");
    assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 0);
}

TEST(frame_that_is_missed_outside_any_callback_blames_nobody)
{
    floop_request_animation_frame(loop, request_second_frame, NULL);
    assert_ok(floop_run_for(loop, 1));
    assert_ok(floop_advance(loop, 100));
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_MISSED_FRAME), 1);
    assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "");
}

static floop_result fail_to_load(floop *loop, void *data)
{
    return floop_error(-ENOENT, "no such level");
}

TEST(unhandled_rejection_is_reported_once_at_the_end_of_its_chain)
{
    floop_then(floop_async(loop, fail_to_load, NULL), log_result, NULL, label("skipped"));
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 1);
    const struct captured_report *report = last_report(FLOOP_REPORT_UNHANDLED_REJECTION);
    assert_contains(report->message, "no such level");
    assert_int_equal(report->error, -ENOENT);
    assert_ms(report->duration_ms, 0);
}

TEST(unhandled_rejection_names_the_function_that_failed)
{
    floop_async(loop, fail_to_load, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->callback, "fail_to_load");
}

static void handle(floop *loop, void *promise)
{
    log_outcome(promise, "handled");
}

TEST(rejection_is_handled_in_time_until_the_end_of_the_checkpoint)
{
    floop_promise *early = new_promise(loop);
    floop_reject(early, floop_number(1));
    floop_queue_microtask(loop, handle, early);
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);

    floop_promise *late = new_promise(loop);
    floop_reject(late, floop_number(2));
    floop_post_task(loop, handle, NULL, late);
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 1);
    assert_log("handled!EREJECTED=1 handled!EREJECTED=2");
}

TEST(combinators_and_run_until_handle_the_rejections_that_they_take)
{
    floop_promise *race =
        floop_race(loop, FLOOP_PROMISES(rejected_with(loop, 1), rejected_with(loop, 2)));
    assert_result(floop_run_until(race), "!EREJECTED=1");
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

static void schedule_from_hook(floop *loop, const floop_report *report, void *data)
{
    assert_fails(floop_run(loop), FLOOP_ENESTED, "floop_run");
    assert_fails(floop_destroy(loop), FLOOP_ENESTED, "floop_destroy");
    post(loop, "task", FLOOP_PRIORITY_DEFAULT, NULL);
    log_from_microtask(loop, label("microtask"));
}

TEST(hook_may_schedule_but_not_run_the_loop)
{
    floop_on_report(loop, schedule_from_hook, NULL);
    run_work(loop, 60);
    assert_log("work microtask task");
    rejected_with(loop, 1);
    assert_ok(floop_run(loop));
    assert_log("microtask task");
}

static const char *printed_by(floop *loop, test_fn *scenario)
{
    static char text[4096];
    FILE *capture = tmpfile();
    assert_non_null(capture);
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    floop_on_report(loop, NULL, NULL);
    scenario(loop);
    dup2(saved, STDERR_FILENO);
    close(saved);

    rewind(capture);
    text[fread(text, 1, sizeof text - 1, capture)] = '\0';
    fclose(capture);
    return text;
}

static void reject_with_hostile_message(floop *loop)
{
    floop_resolved(loop, floop_error(-EIO, "%s", "100%s %n\nsecond line \x1b[2J"));
    assert_ok(floop_run(loop));
}

NATIVE_TEST(default_hook_prints_each_report_as_one_harmless_line)
{
    const char *text = printed_by(loop, reject_with_hostile_message);
    assert_contains(text, "100%s %n");
    assert_ptr_equal(strchr(text, '\n'), text + strlen(text) - 1);
    assert_null(strchr(text, '\x1b'));
}

NATIVE_TEST(default_hook_prints_a_missed_frame_only_while_tracing)
{
    assert_string_equal(printed_by(loop, miss_a_frame), "");
    assert_ok(floop_trace_start(loop, temp_path("trace.json")));
    assert_contains(printed_by(loop, miss_a_frame), "culprit");
}

TEST(pause_between_runs_is_not_starvation)
{
    floop_queue_microtask(loop, stop_loop, NULL);
    log_ticks(loop, 2);
    assert_ok(floop_run(loop));
    assert_ok(floop_advance(loop, 2000));
    assert_ok(floop_run(loop));
    assert_log("1 2");
    assert_int_equal(report_count(FLOOP_REPORT_STARVATION), 0);
}

/* A source of input that never has any, and stalls in one gather. */
struct pump {
    int gathers_left; /* It stalls in the gather that takes this to 0. */
    double stall_ms;
};

static double gather_and_stall(floop *loop, void *self)
{
    struct pump *pump = self;
    if (--pump->gathers_left == 0) {
        note("%s", floop_phase_name(floop_current_phase(loop)));
        assert_ok(floop_advance(loop, pump->stall_ms));
    }
    return -1;
}

static bool deliver_nothing(floop *loop, void *self)
{
    return false;
}

static floop_id add_pump(floop *loop, const char *name, struct pump *pump)
{
    const floop_input input = {
        .name = name, .gather = gather_and_stall, .deliver = deliver_nothing, .self = pump};
    return floop_add_input(loop, &input);
}

static void animate(floop *loop, const floop_frame *frame, void *data)
{
    assert_ok(floop_advance(loop, 1));
    floop_request_animation_frame(loop, animate, NULL);
}

/* Runs an animation in which the nth gather stalls, between those of two innocent sources. */
static void animate_with_stall(int nth, double stall_ms)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true});
    struct pump pumps[] = {{0, 0}, {nth, stall_ms}, {0, 0}};
    add_pump(loop, "before", &pumps[0]);
    add_pump(loop, "pump", &pumps[1]);
    add_pump(loop, "after", &pumps[2]);
    floop_request_animation_frame(loop, animate, NULL);
    assert_ok(floop_run_for(loop, 1000));
}

TEST(stall_in_any_gather_is_blamed_on_its_source)
{
    for (int nth = 1; nth <= 8; nth++) {
        animate_with_stall(nth, 200);
        assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 1);
        assert_string_equal(last_report(FLOOP_REPORT_LONG_TASK)->callback, "pump");
        assert_ms(last_report(FLOOP_REPORT_LONG_TASK)->duration_ms, 200);
        assert_int_equal(report_count(FLOOP_REPORT_MISSED_FRAME), 1);
        assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "pump");
    }
    const char *phases = take_log();
    assert_contains(phases, "frame");
    assert_contains(phases, "poll");
}

TEST(stall_in_a_gather_that_is_no_long_task_still_answers_for_the_missed_frame)
{
    for (int nth = 1; nth <= 8; nth++) {
        animate_with_stall(nth, 45);
        assert_int_equal(report_count(FLOOP_REPORT_LONG_TASK), 0);
        assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "pump");
        assert_ms(last_report(FLOOP_REPORT_MISSED_FRAME)->duration_ms, 45);
    }
}

TEST(stall_in_a_gather_does_not_answer_for_later_frames)
{
    add_pump(loop, "pump", &(struct pump){1, 200});
    floop_request_animation_frame(loop, animate, NULL);
    floop_set_timeout(loop, do_work, 300, &(struct work){"work", 45});
    assert_ok(floop_run_for(loop, 500));
    assert_string_equal(last_report(FLOOP_REPORT_MISSED_FRAME)->callback, "do_work");
}

TEST(stall_in_the_gather_of_floop_timeout_is_blamed_on_its_source)
{
    add_pump(loop, "pump", &(struct pump){1, 200});
    floop_timeout(loop);
    assert_int_equal(stats_of(loop).long_tasks, 1);
    assert_string_equal(last_report(FLOOP_REPORT_LONG_TASK)->callback, "pump");
}

static void cancel_on_report(floop *loop, const floop_report *report, void *id)
{
    note("%s", report->callback);
    cancel_id(loop, id);
    log_from_microtask(loop, label("microtask"));
}

TEST(hook_may_remove_the_source_that_stalled)
{
    floop_id id = add_pump(loop, "pump", &(struct pump){1, 200});
    floop_on_report(loop, cancel_on_report, &id);
    floop_set_timeout(loop, log_name, 500, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("poll pump microtask timer");
}

static double gather_and_block(floop *loop, void *gathers_left)
{
    if (--*(int *)gathers_left == 0) {
        block(loop, NULL);
        floop_stop(loop);
    }
    return 1;
}

static void log_long_block(floop *loop, const floop_report *report, void *data)
{
    if (report->duration_ms >= 80)
        note("%s", report->callback);
}

TEST(stall_in_a_gather_before_or_after_a_real_sleep_is_reported)
{
    for (int nth = 1; nth <= 4; nth++) {
        loop = use_loop(NULL);
        int left = nth;
        floop_on_report(loop, log_long_block, NULL);
        floop_add_input(loop, &(floop_input){.name = "pump",
                                             .gather = gather_and_block,
                                             .deliver = deliver_nothing,
                                             .self = &left});
        floop_set_timeout(loop, do_nothing, 1e6, NULL);
        assert_ok(floop_run(loop));
        assert_contains(take_log(), "pump");
    }
}
