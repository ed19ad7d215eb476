#include <pthread.h>
#include <unistd.h>

#include "kit.h"

enum {
    WORK_THREADS = 3
};

static floop_result name_thread(floop_work *work, void *data)
{
    const pthread_t *loop_thread = data;
    return floop_text(pthread_equal(pthread_self(), *loop_thread) ? "loop" : "pool");
}

static floop_result fail_work(floop_work *work, void *data)
{
    return floop_error(-EDOM, "no root");
}

TEST(work_runs_on_the_pool_and_settles_in_the_poll_phase)
{
    pthread_t self = pthread_self();
    floop_promise *work = floop_run_work(loop, name_thread, &self, NULL);
    floop_then(floop_then(work, log_result, NULL, label("a")), log_settled_phase, NULL, label("a"));
    floop_set_timeout(loop, log_name, 5, label("timer"));
    assert_ok(floop_run(loop));
    assert_log("a=pool a:poll timer");
}

TEST(error_from_work_rejects_and_its_data_is_released)
{
    floop_promise *work = floop_run_work(loop, fail_work, label("data"), NULL);
    assert_ok(floop_promise_on_release(work, log_release));
    assert_error(floop_run_until(work), -EDOM, "no root", "");
    assert_log("~data");
}

TEST(work_is_refused_without_a_function_or_after_an_abort)
{
    struct gate gate = {.open = true};
    assert_result(floop_run_until(floop_run_work(loop, NULL, NULL, NULL)), "!EINVAL");
    assert_result(floop_run_until(floop_run_work(loop, wait_at_gate, &gate, aborted_signal(loop))),
                  "!EABORTED");
    assert_int_equal(gate.started, 0);
}

TEST(file_is_read_while_work_fills_the_pool)
{
    struct gate gate = {0};
    for (int i = 0; i < 20; i++)
        floop_run_work(loop, wait_at_gate, &gate, NULL);
    run_until_true(loop, gate.started == WORK_THREADS);
    assert_result(floop_run_until(floop_read_file(loop, make_file("a", "x"), NULL)), "=x");
    assert_int_equal(gate.started, WORK_THREADS);
    gate.open = true;
    assert_ok(floop_run(loop));
    assert_int_equal(gate.finished, 20);
}

TEST(loops_share_the_threads_and_one_that_is_not_running_blocks_none)
{
    struct gate first = {0};
    struct gate second = {.open = true};
    floop *other = floop_create(NULL);
    for (int i = 0; i < 10; i++)
        floop_run_work(other, wait_at_gate, &first, NULL);
    floop_run_work(loop, wait_at_gate, &second, NULL);
    assert_result(floop_run_until(floop_read_file(loop, make_file("a", "x"), NULL)), "=x");
    assert_int_equal(second.started, 0);
    first.open = true;
    assert_ok(floop_run(loop));
    assert_int_equal(second.finished, 1);
    assert_ok(floop_run(other));
    assert_int_equal(first.finished, 10);
    assert_ok(floop_destroy(other));
}

TEST(abort_waits_for_started_work_and_drops_the_rest)
{
    struct gate gate = {0};
    floop_promise *work[10];
    floop_controller *controller = floop_controller_create(loop);
    for (size_t i = 0; i < COUNT_OF(work); i++)
        work[i] = floop_run_work(loop, wait_at_gate, &gate, floop_controller_signal(controller));
    floop_promise *all = floop_promise_retain(floop_all_settled(loop, work, COUNT_OF(work)));
    run_until_true(loop, gate.started == WORK_THREADS);
    floop_abort(controller);
    floop_controller_release(controller);
    const floop_result outcomes = floop_run_until(all);
    assert_int_equal(gate.started, WORK_THREADS);
    assert_int_equal(gate.finished, WORK_THREADS);
    for (size_t i = 0; i < COUNT_OF(work); i++)
        assert_result(outcomes.items[i], "!EABORTED");
    floop_promise_release(all);
}

static floop_result wait_for_signal(floop_work *work, void *data)
{
    while (!floop_signal_aborted(data))
        usleep(500);
    return floop_pointer(label("result"), log_release);
}

TEST(work_may_ask_its_signal_and_a_late_result_is_released)
{
    loop = use_loop(NULL);
    floop_signal *signal = floop_signal_timeout(loop, 200);
    assert_result(floop_run_until(floop_run_work(loop, wait_for_signal, signal, signal)),
                  "!ETIMEDOUT");
    assert_log("~result");
}

static int finished_at_release;

static void note_finished(void *data)
{
    const struct gate *gate = data;
    finished_at_release = gate->finished;
    note("released");
}

TEST(destroy_waits_for_started_work_before_it_releases_the_data)
{
    struct gate gate = {0};
    floop_promise *first = floop_run_work(loop, wait_at_gate, &gate, NULL);
    assert_ok(floop_promise_on_release(first, note_finished));
    floop_then(first, log_result, log_result, label("work"));
    for (int i = 0; i < 10; i++)
        floop_run_work(loop, wait_at_gate, &gate, NULL);
    run_until_true(loop, gate.started == WORK_THREADS);
    destroy_loop();
    assert_log("released");
    assert_true(finished_at_release > 0);
    assert_int_equal(gate.finished, WORK_THREADS);
}

TEST(cancelling_the_id_of_started_work_still_waits_for_it)
{
    struct gate gate = {0};
    floop_entry entry;
    floop_promise *work = floop_promise_retain(floop_run_work(loop, wait_at_gate, &gate, NULL));
    run_until_true(loop, gate.started == 1);
    assert_int_equal(floop_list_alive(loop, &entry, 1), 1);
    assert_string_equal(entry.name, "wait_at_gate");
    assert_true(floop_cancel(loop, entry.id));
    assert_result(floop_run_until(work), "!EABORTED");
    assert_int_equal(gate.finished, 1);
    floop_promise_release(work);
}

struct steps {
    _Atomic double heard;
    floop_controller *controller;
};

static floop_result take_steps(floop_work *work, void *data)
{
    const struct steps *steps = data;
    for (int step = 1; step <= 2; step++) {
        floop_work_progress(work, step);
        while (steps->heard < step && !floop_work_aborted(work))
            usleep(500);
    }
    floop_work_progress(work, 3);
    return floop_nothing();
}

static void hear_step(floop *loop, double progress, void *data)
{
    struct steps *steps = data;
    note("%g:%s", progress, floop_phase_name(floop_current_phase(loop)));
    if (steps->controller)
        floop_abort(steps->controller);
    steps->heard = progress;
}

TEST(progress_is_heard_while_the_work_runs_and_before_it_settles)
{
    struct steps steps = {0};
    floop_then(floop_run_work_with_progress(loop, take_steps, hear_step, &steps, NULL), log_result,
               NULL, label("work"));
    assert_ok(floop_run(loop));
    assert_log("1:poll 2:poll 3:poll work=nothing");
}

TEST(progress_is_not_heard_after_an_abort)
{
    struct steps steps = {.controller = floop_controller_create(loop)};
    floop_promise *work = floop_run_work_with_progress(loop, take_steps, hear_step, &steps,
                                                       floop_controller_signal(steps.controller));
    assert_result(floop_run_until(work), "!EABORTED");
    assert_log("1:poll");
    floop_controller_release(steps.controller);
}

TEST(progress_needs_no_listener)
{
    struct steps steps = {.heard = 2};
    assert_result(floop_run_until(floop_run_work(loop, take_steps, &steps, NULL)), "=nothing");
}

static void *run_many(void *data)
{
    floop *loop = floop_create(NULL);
    for (int i = 0; i < 200; i++)
        floop_run_work(loop, wait_at_gate, data, NULL);
    floop_run(loop);
    for (int i = 0; i < 20; i++)
        floop_run_work(loop, fail_work, NULL, NULL);
    floop_destroy(loop);
    return NULL;
}

TEST(loops_on_several_threads_all_get_their_work_done)
{
    struct gate gate = {.open = true};
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_many, &gate), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(gate.finished, 800);
}
