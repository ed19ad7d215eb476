/* Ids: cancelling, keeping alive and release functions. */
#include "helpers.h"

typedef floop_id schedule_fn(floop *loop, void *name);

static floop_id timeout(floop *loop, void *name)
{
    return floop_set_timeout(loop, log_name, 5, name);
}

static floop_id immediate(floop *loop, void *name)
{
    return floop_set_immediate(loop, log_name, name);
}

static floop_id task(floop *loop, void *name)
{
    return floop_post_task(loop, log_name, NULL, name);
}

static floop_id delayed_task(floop *loop, void *name)
{
    return floop_post_task(loop, log_name, &(floop_task_options){.delay_ms = 5}, name);
}

static floop_id frame(floop *loop, void *name)
{
    return floop_request_animation_frame(loop, log_frame, name);
}

static floop_id idle(floop *loop, void *name)
{
    return floop_request_idle_callback(loop, log_idle, 500, name);
}

static schedule_fn *const kinds[] = {timeout, immediate, task, delayed_task, frame, idle, NULL};

TEST(cancel_prevents_a_run_of_any_kind_once)
{
    for (schedule_fn *const *schedule = kinds; *schedule; schedule++) {
        floop_id ids[5];
        const char *const names[] = {"a", "b", "c", "d", "e"};
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            ids[i] = (*schedule)(loop, label(names[i]));
        for (size_t i = 0; i < COUNT_OF(ids); i += 2) {
            assert_true(floop_cancel(loop, ids[i]));
            assert_false(floop_cancel(loop, ids[i]));
        }
        assert_ok(floop_run(loop));
        assert_log("b d");
        assert_false(floop_cancel(loop, ids[1]));
    }
}

TEST(data_is_released_once_whether_it_ran_or_was_cancelled_or_destroyed)
{
    for (schedule_fn *const *schedule = kinds; *schedule; schedule++) {
        loop = use_clamp(FLOOP_CLAMP_ALWAYS);
        const floop_id cancelled = (*schedule)(loop, label("cancelled"));
        assert_ok(floop_on_release(loop, cancelled, log_release));
        assert_ok(floop_on_release(loop, (*schedule)(loop, label("ran")), log_release));
        floop_cancel(loop, cancelled);
        assert_ok(floop_run(loop));
        assert_ok(floop_on_release(loop, (*schedule)(loop, label("destroyed")), log_release));
        destroy_loop();
        assert_log("~cancelled ran ~ran ~destroyed");
    }
}

TEST(unreferenced_id_of_any_kind_lets_the_run_return)
{
    for (schedule_fn *const *schedule = kinds; *schedule; schedule++) {
        const floop_id id = (*schedule)(loop, label("a"));
        assert_ok(floop_keep_alive(loop, id, false));
        assert_ok(floop_keep_alive(loop, id, false));
        assert_false(floop_is_alive(loop));

        assert_ok(floop_keep_alive(loop, id, true));
        assert_ok(floop_keep_alive(loop, id, true));
        assert_ok(floop_run(loop));
        assert_log("a");
        assert_false(floop_is_alive(loop));
    }
}

TEST(unreferenced_timer_fires_while_something_else_keeps_the_loop_alive)
{
    floop_keep_alive(loop, floop_set_interval(loop, log_time, 10, label("beat")), false);
    floop_set_timeout(loop, log_time, 25, label("end"));
    assert_ok(floop_run(loop));
    assert_log("beat@10 beat@20 end@25");
    assert_ms(floop_now(loop), 25);
}

TEST(stale_and_made_up_ids_are_harmless)
{
    const floop_id stale = timeout(loop, label("old"));
    floop_cancel(loop, stale);
    timeout(loop, label("new"));

    const floop_id bad_ids[] = {stale, UINT64_MAX, UINT64_MAX / 3, stale + 4000};
    for (size_t i = 0; i < COUNT_OF(bad_ids); i++) {
        assert_false(floop_cancel(loop, bad_ids[i]));
        assert_fails(floop_keep_alive(loop, bad_ids[i], false), FLOOP_ESTALE, "floop_keep_alive");
        assert_fails(floop_on_release(loop, bad_ids[i], log_release), FLOOP_ESTALE,
                     "floop_on_release");
    }
    assert_false(floop_cancel(loop, 0));
    assert_ok(floop_run(loop));
    assert_log("new");
}

static int compare_ids(const void *left, const void *right)
{
    const floop_id a = *(const floop_id *)left;
    const floop_id b = *(const floop_id *)right;
    return (a > b) - (a < b);
}

TEST(ids_are_not_reused_even_after_a_burst_has_drained)
{
    enum {
        BURST = 45000,
        BURSTS = 3
    };
    static floop_id ids[BURST * BURSTS];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        ids[i] = floop_set_immediate(loop, do_nothing, NULL);
        if (i >= BURST)
            assert_false(floop_cancel(loop, ids[i - BURST]));
        if ((i + 1) % BURST == 0)
            assert_ok(floop_run_until(floop_sleep(loop, 5, NULL)).error);
    }
    qsort(ids, COUNT_OF(ids), sizeof ids[0], compare_ids);
    assert_true(ids[0] > 0);
    for (size_t i = 1; i < COUNT_OF(ids); i++)
        assert_true(ids[i - 1] < ids[i]);
}

static void cancel_and_log(floop *loop, void *data)
{
    const floop_id *id = data;
    note("%s", floop_cancel(loop, *id) ? "prevented" : "too-late");
}

static void log_released(void *data)
{
    note("released");
}

TEST(callback_that_cancels_itself_is_released_only_after_it_returns)
{
    floop_id id = floop_set_timeout(loop, cancel_and_log, 5, &id);
    floop_on_release(loop, id, log_released);
    assert_ok(floop_run(loop));
    assert_log("too-late released");

    id = floop_set_interval(loop, cancel_and_log, 5, &id);
    floop_on_release(loop, id, log_released);
    assert_ok(floop_run(loop));
    assert_log("prevented released");
}

TEST(callback_can_cancel_the_next_one)
{
    floop_id next;
    floop_set_timeout(loop, cancel_and_log, 5, &next);
    next = timeout(loop, label("next"));
    assert_ok(floop_run(loop));

    floop_set_immediate(loop, cancel_and_log, &next);
    next = immediate(loop, label("next"));
    assert_ok(floop_run(loop));

    floop_post_task(loop, cancel_and_log, NULL, &next);
    next = task(loop, label("next"));
    assert_ok(floop_run(loop));
    assert_log("prevented prevented prevented");
}

static void queue_cancel(floop *loop, void *id)
{
    floop_queue_microtask(loop, cancel_and_log, id);
}

TEST(microtask_can_cancel_the_interval_that_queued_it)
{
    floop_id id = floop_set_interval(loop, queue_cancel, 5, &id);
    assert_ok(floop_run(loop));
    assert_log("prevented");
}

TEST(id_takes_one_release_function)
{
    const floop_id id = timeout(loop, label("a"));
    assert_fails(floop_on_release(loop, id, NULL), FLOOP_EINVAL, "floop_on_release");
    assert_ok(floop_on_release(loop, id, log_release));
    assert_fails(floop_on_release(loop, id, log_released), FLOOP_EINVAL, "floop_on_release");
    floop_cancel(loop, id);
    assert_log("~a");
}

struct replacement {
    floop *loop;
    floop_id victim;
};

static void cancel_and_schedule(void *data)
{
    const struct replacement *replacement = data;
    assert_true(floop_cancel(replacement->loop, replacement->victim));
    assert_true(timeout(replacement->loop, label("replacement")));
    log_from_microtask(replacement->loop, label("microtask"));
}

TEST(release_function_may_schedule_and_cancel)
{
    struct replacement replacement = {.loop = loop};
    floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, &replacement),
                     cancel_and_schedule);
    replacement.victim = timeout(loop, label("victim"));
    timeout(loop, label("bystander"));
    assert_ok(floop_run(loop));
    assert_log("microtask bystander replacement");
}

TEST(failed_calls_id_is_passed_along_with_its_error)
{
    const floop_id failed = floop_set_timeout(loop, NULL, 5, NULL);
    assert_int_equal(floop_keep_alive(loop, failed, false), FLOOP_EINVAL);
    assert_int_equal(floop_on_release(loop, failed, log_release), FLOOP_EINVAL);
    assert_int_equal(floop_bind(loop, failed, NULL), FLOOP_EINVAL);
    assert_last_error(FLOOP_EINVAL, "floop_set_timeout");
}

TEST(id_from_the_first_of_many_loops_cancels_nothing_in_the_others)
{
    const floop_id first = floop_set_timeout(loop, do_nothing, 1, NULL);
    for (int made = 0; made < 600; made++) {
        floop *other = floop_create(NULL);
        const floop_id own = floop_set_timeout(other, do_nothing, 1, NULL);
        assert_false(floop_cancel(other, first));
        assert_false(floop_cancel(loop, own));
        assert_true(floop_cancel(other, own));
        assert_ok(floop_destroy(other));
    }
}

TEST(id_from_another_loop_cancels_nothing)
{
    floop *other = floop_create(NULL);
    const floop_id foreign = timeout(other, label("theirs"));
    timeout(loop, label("ours"));
    assert_false(floop_cancel(loop, foreign));
    assert_ok(floop_destroy(other));
    assert_ok(floop_run(loop));
    assert_log("ours");
}
