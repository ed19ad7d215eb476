/* The ownership rule: what the library hands out is borrowed until the callback returns. */
#include "helpers.h"

static void borrow(floop *loop, void *name)
{
    floop_resolved(loop, tracked(name));
    note("returning");
}

TEST(promise_is_borrowed_until_the_callback_returns)
{
    floop_set_timeout(loop, borrow, 5, label("a"));
    floop_set_timeout(loop, log_name, 5, label("next"));
    floop_queue_microtask(loop, borrow, label("b"));
    floop_queue_microtask(loop, log_name, label("next"));
    assert_ok(floop_run(loop));
    assert_log("returning ~b next returning ~a next");
}

TEST(outside_a_callback_it_is_borrowed_until_the_loop_next_runs)
{
    borrow(loop, label("a"));
    floop_set_timeout(loop, log_name, 5, label("timer"));
    assert_log("returning");
    assert_ok(floop_run(loop));
    assert_log("~a timer");
}

static void borrow_in_listener(floop *loop, const floop_event *event, void *name)
{
    borrow(loop, name);
}

static void borrow_around_dispatch(floop *loop, void *target)
{
    floop_resolved(loop, tracked("outer"));
    floop_dispatch_event(target, "type", floop_nothing());
    note("dispatched");
}

TEST(nested_callback_ends_only_its_own_loans)
{
    floop_target *target = new_target(loop);
    floop_listen(target, "type", borrow_in_listener, NULL, label("inner"));
    floop_set_immediate(loop, borrow_around_dispatch, target);
    assert_ok(floop_run(loop));
    assert_log("returning ~inner dispatched ~outer");
}

TEST(outcome_of_run_until_lasts_until_the_next_run)
{
    const floop_result outcome = floop_run_until(floop_resolved(loop, tracked("value")));
    assert_string_equal(outcome.pointer, "value");
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("~value");
}

TEST(releasing_what_is_only_borrowed_is_refused_and_frees_nothing)
{
    floop_promise *promise = floop_resolved(loop, tracked("value"));
    floop_signal *signal = floop_signal_timeout(loop, 5);
    floop_promise_release(promise);
    assert_last_error(FLOOP_EINVAL, "floop_promise_release: it is only borrowed");
    floop_result_release(floop_promise_result(promise));
    assert_last_error(FLOOP_EINVAL, "floop_result_release: it is only borrowed");
    floop_signal_release(signal);
    assert_last_error(FLOOP_EINVAL, "floop_signal_release: it is only borrowed");
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("~value");
}

TEST(release_past_the_last_retain_does_not_end_the_loan)
{
    floop_promise *promise = floop_promise_retain(floop_resolved(loop, tracked("value")));
    const floop_result result = floop_result_retain(floop_promise_result(promise));
    for (int i = 0; i < 2; i++) {
        floop_result_release(result);
        floop_promise_release(promise);
    }
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("~value");
}

TEST(retained_promise_outlasts_its_loan)
{
    floop_promise *promise = floop_promise_retain(floop_resolved(loop, tracked("value")));
    assert_ok(floop_run(loop));
    assert_result(floop_promise_result(promise), "=pointer");
    assert_log("");
    floop_promise_release(promise);
    assert_log("~value");
}

TEST(lent_promise_outlasts_its_owners_reference)
{
    floop_promise *promise = floop_promise_create_lent(loop);
    floop_resolve(promise, tracked("value"));
    floop_promise_release_lent(promise);
    floop_promise_release_lent(promise);
    assert_last_error(FLOOP_EINVAL, "not held");
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("~value");
}

TEST(borrower_cannot_release_the_lenders_reference)
{
    floop_promise *promise = floop_promise_create_lent(loop);
    floop_promise_release(promise);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    assert_ok(floop_run(loop));
    assert_ok(floop_resolve(promise, tracked("value")));
    assert_log("");
    floop_promise_release_lent(promise);
    assert_log("~value");
}

static floop_result keep_result(floop *loop, floop_result result, void *kept)
{
    *(floop_result *)kept = floop_result_retain(result);
    return result;
}

TEST(retained_result_outlasts_its_promise_and_its_loop)
{
    floop_result kept = floop_nothing();
    floop_then(floop_resolved(loop, floop_text("kept")), keep_result, NULL, &kept);
    assert_ok(floop_run(loop));
    destroy_loop();
    assert_result(kept, "=kept");
    floop_result_release(kept);
}

TEST(value_that_is_passed_down_a_chain_is_released_once_at_the_end)
{
    floop_promise *chain = floop_resolved(loop, tracked("value"));
    chain = floop_then(chain, log_result, NULL, label("a"));
    chain = floop_catch(chain, log_result, label("skipped"));
    floop_then(chain, log_result, NULL, label("b"));
    assert_ok(floop_run(loop));
    assert_log("a=pointer b=pointer ~value");
}

static floop_result wait_a_while(floop *loop, floop_result result, void *data)
{
    return floop_follow(floop_sleep(loop, 10, NULL));
}

TEST(reaction_that_returns_a_promise_keeps_its_input_and_data_until_that_settles)
{
    int releases = 0;
    floop_promise *input = floop_resolved(loop, floop_pointer(&releases, count_release));
    floop_promise_on_release(floop_then(input, wait_a_while, NULL, &releases), count_release);
    assert_ok(floop_run_for(loop, 9));
    assert_int_equal(releases, 0);
    assert_ok(floop_run(loop));
    assert_int_equal(releases, 2);
}

TEST(reactions_data_is_released_once_it_has_run_or_been_skipped_or_never_can_run)
{
    floop_promise *never = floop_promise_create(loop);
    floop_promise *derived[] = {
        floop_then(fulfilled_with(loop, 1), log_result, NULL, label("ran")),
        floop_catch(fulfilled_with(loop, 1), log_result, label("skipped")),
        floop_finally(never, log_result, label("never")),
    };
    for (size_t i = 0; i < COUNT_OF(derived); i++)
        assert_ok(floop_promise_on_release(derived[i], log_release));
    assert_ok(floop_run(loop));
    assert_log("ran=1 ~ran ~skipped");
    floop_promise_release(never);
    assert_log("~never");
}

static floop_result return_at_once(floop *loop, void *data)
{
    return floop_nothing();
}

TEST(release_function_of_a_settled_promise_is_called_now)
{
    assert_ok(floop_promise_on_release(floop_async(loop, return_at_once, label("a")), log_release));
    assert_log("~a");
}

TEST(promise_takes_one_release_function_and_only_if_it_has_data)
{
    floop_promise *plain = new_promise(loop);
    floop_promise *derived = floop_then(plain, log_result, NULL, label("a"));
    assert_fails(floop_promise_on_release(plain, log_release), FLOOP_EINVAL, "on_release");
    assert_fails(floop_promise_on_release(derived, NULL), FLOOP_EINVAL, "on_release");
    assert_ok(floop_promise_on_release(derived, log_release));
    assert_fails(floop_promise_on_release(derived, log_release), FLOOP_EINVAL, "on_release");
    destroy_loop();
    assert_log("~a");
}

static floop_result borrow_across_awaits(floop *loop, void *promise)
{
    const floop_result awaited = floop_await(promise);
    floop_promise *made = floop_resolved(loop, floop_text("made"));
    for (int i = 0; i < 3; i++)
        floop_await(floop_sleep(loop, 5, NULL));
    note("%s-%s", (const char *)awaited.pointer, floop_promise_result(made).bytes);
    return floop_nothing();
}

TEST(async_function_borrows_until_it_returns)
{
    floop_async(loop, borrow_across_awaits, floop_resolved(loop, tracked("awaited")));
    floop_set_timeout(loop, borrow, 7, label("other"));
    assert_ok(floop_run(loop));
    assert_log("returning ~other awaited-made ~awaited");
}

static floop_result borrow_and_follow(floop *loop, void *data)
{
    floop_resolved(loop, tracked("borrowed"));
    return floop_follow(floop_sleep(loop, 10, NULL));
}

TEST(async_function_that_follows_a_promise_keeps_its_loans_until_that_settles)
{
    floop_async(loop, borrow_and_follow, NULL);
    floop_set_timeout(loop, log_name, 9, label("still-borrowed"));
    assert_ok(floop_run(loop));
    assert_log("still-borrowed ~borrowed");
}

static floop_result release_each_round(floop *loop, void *data)
{
    floop_resolved(loop, tracked("before"));
    const floop_mark mark = floop_mark_borrowed(loop);
    for (int i = 0; i < 2; i++) {
        floop_await(floop_resolved(loop, tracked("round")));
        floop_await(floop_sleep(loop, 5, NULL));
        assert_ok(floop_release_since(loop, mark));
        note("released");
    }
    return floop_nothing();
}

TEST(release_since_ends_only_the_loans_after_its_mark)
{
    floop_async(loop, release_each_round, NULL);
    assert_ok(floop_run(loop));
    assert_log("~round released ~round released ~before");
}

TEST(mark_works_outside_a_callback_and_a_made_up_one_is_refused)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    floop_resolved(loop, tracked("a"));
    assert_fails(floop_release_since(loop, mark + 1000), FLOOP_EINVAL, "floop_release_since");
    assert_log("");
    assert_ok(floop_release_since(loop, mark));
    assert_log("~a");
}

static floop_result wait_in_a_loop(floop *loop, void *signal)
{
    for (int i = 0; i < 200; i++) {
        assert_ok(floop_await(floop_sleep(loop, 5, signal)).error);
        assert_ok(floop_await(floop_next_frame(loop, signal)).error);
        assert_ok(floop_await(floop_next_idle(loop, 0, signal)).error);
        assert_ok(floop_await(floop_yield(loop)).error);
    }
    return floop_text("flat");
}

static floop_result race_in_a_loop(floop *loop, void *rarely)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    for (int i = 0; i < 200; i++) {
        floop_promise *beat = floop_sleep(loop, 5, NULL);
        assert_ok(floop_await(floop_race(loop, FLOOP_PROMISES(rarely, beat))).error);
        assert_ok(floop_release_since(loop, mark));
    }
    return floop_text("flat");
}

TEST(racing_a_long_lived_promise_again_and_again_piles_nothing_up)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 8));
    assert_result(floop_run_until(floop_async(loop, race_in_a_loop, new_promise(loop))), "=flat");
}

TEST(awaiting_sleeps_frames_idle_time_and_yields_piles_nothing_up)
{
    floop_signal *signal = floop_controller_signal(new_controller(loop));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 8));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 8));
    assert_result(floop_run_until(floop_async(loop, wait_in_a_loop, signal)), "=flat");
}

static floop_result wait_out_of_step(floop *loop, void *data)
{
    floop_promise *earlier = floop_yield(loop);
    for (int i = 0; i < 200; i++) {
        floop_promise *later = floop_sleep(loop, 5, NULL);
        const floop_mark mark = floop_mark_borrowed(loop);
        floop_resolved(loop, floop_text("work"));
        assert_ok(floop_release_since(loop, mark));
        assert_ok(floop_await(earlier).error);
        earlier = later;
    }
    return floop_number((double)floop_mark_borrowed(loop));
}

TEST(awaiting_a_sleep_from_before_a_mark_or_another_sleep_piles_nothing_up)
{
    assert_between(floop_run_until(floop_async(loop, wait_out_of_step, NULL)).number, 1, 3);
}

static floop_result keep_many_sleeps_going(floop *loop, void *data)
{
    floop_promise *sleeps[50] = {0};
    for (size_t i = 0; i < 20 * COUNT_OF(sleeps); i++) {
        floop_promise **oldest = &sleeps[i % COUNT_OF(sleeps)];
        if (*oldest)
            assert_ok(floop_await(*oldest).error);
        *oldest = floop_sleep(loop, 5, NULL);
    }
    return floop_number((double)floop_mark_borrowed(loop));
}

TEST(ring_of_sleeps_piles_nothing_up)
{
    assert_result(floop_run_until(floop_async(loop, keep_many_sleeps_going, NULL)), "=50");
}
