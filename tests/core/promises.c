/* Making, settling and chaining promises. The numbers in a log are ticks: see log_ticks. */
#include "helpers.h"

TEST(reactions_run_as_microtasks_in_the_order_that_they_were_added)
{
    floop_promise *promise = new_promise(loop);
    log_outcome(promise, "a");
    log_outcome(promise, "b");
    assert_result(floop_promise_result(promise), "!EPENDING");
    assert_ok(floop_resolve(promise, floop_number(7)));
    assert_result(floop_promise_result(promise), "=7");
    log_from_microtask(loop, label("microtask"));
    log_outcome(promise, "c");
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("a=7 b=7 microtask c=7");
}

TEST(promise_that_nothing_will_settle_keeps_nothing_alive)
{
    log_outcome(new_promise(loop), "never");
    assert_false(floop_is_alive(loop));
    assert_ok(floop_run(loop));
    assert_log("");
}

TEST(reject_wraps_a_value_and_keeps_an_error)
{
    floop_promise *promises[] = {new_promise(loop), new_promise(loop), new_promise(loop)};
    assert_ok(floop_reject(promises[0], floop_text("why")));
    assert_ok(floop_reject(promises[1], floop_error(-EIO, "broken")));
    assert_ok(floop_resolve(promises[2], floop_error(-EPIPE, "broken")));
    assert_result(floop_promise_result(promises[0]), "!EREJECTED=why");
    assert_non_null(floop_promise_result(promises[0]).message);
    assert_result(floop_promise_result(promises[1]), "!EIO");
    assert_result(floop_promise_result(promises[2]), "!EPIPE");
}

TEST(settling_twice_releases_the_second_value)
{
    floop_promise *promise = floop_promise_create(loop);
    assert_ok(floop_resolve(promise, tracked("first")));
    assert_ok(floop_resolve(promise, tracked("second")));
    assert_ok(floop_reject(promise, tracked("third")));
    assert_log("~second ~third");
    floop_promise_release(promise);
    assert_log("~first");
}

TEST(promise_that_follows_another_can_no_longer_be_settled)
{
    floop_promise *promise = new_promise(loop);
    floop_resolve(promise, floop_follow(floop_sleep(loop, 5, NULL)));
    assert_ok(floop_reject(promise, tracked("late")));
    assert_log("~late");
    assert_result(floop_run_until(promise), "=nothing");
}

TEST(resolving_with_a_promise_takes_two_more_ticks)
{
    floop_promise *promise = new_promise(loop);
    floop_resolve(promise, floop_follow(fulfilled_with(loop, 7)));
    log_outcome(promise, "adopted");
    log_ticks(loop, 3);
    assert_ok(floop_run(loop));
    assert_log("1 2 adopted=7 3");
}

TEST(resolved_with_a_promise_takes_no_more_ticks_than_that_promise)
{
    log_outcome(floop_resolved(loop, floop_follow(fulfilled_with(loop, 7))), "same");
    log_ticks(loop, 1);
    assert_ok(floop_run(loop));
    assert_log("same=7 1");
}

static floop_result follow_data(floop *loop, floop_result result, void *promise)
{
    return floop_follow(promise);
}

static floop_result add_one(floop *loop, floop_result result, void *data)
{
    return floop_number(result.number + 1);
}

static floop_result fail_with_eio(floop *loop, floop_result result, void *data)
{
    return floop_error(-EIO, "thrown");
}

TEST(returning_a_promise_from_a_reaction_takes_two_more_ticks)
{
    floop_promise *inner = new_promise(loop);
    floop_reject(inner, floop_number(7));
    log_outcome(floop_then(fulfilled_with(loop, 0), follow_data, NULL, inner), "adopted");
    log_ticks(loop, 4);
    assert_ok(floop_run(loop));
    assert_log("1 2 3 adopted!EREJECTED=7 4");
}

TEST(error_skips_to_the_next_catch_which_recovers)
{
    floop_promise *chain = floop_catch(fulfilled_with(loop, 1), log_result, label("skipped"));
    chain = floop_then(chain, fail_with_eio, log_result, label("sibling"));
    chain = floop_then(chain, log_result, NULL, label("skipped"));
    chain = floop_catch(chain, log_result, label("rethrown"));
    log_outcome(floop_catch(chain, add_one, NULL), "recovered");
    assert_ok(floop_run(loop));
    assert_log("rethrown!EIO recovered=1");
}

TEST(finally_passes_the_outcome_on_two_ticks_later)
{
    log_outcome(floop_finally(fulfilled_with(loop, 7), add_one, NULL), "a");
    log_outcome(floop_finally(rejected_with(loop, 8), add_one, NULL), "b");
    log_ticks(loop, 4);
    assert_ok(floop_run(loop));
    assert_log("1 2 3 a=7 b!EREJECTED=8 4");
}

TEST(finally_that_fails_replaces_the_outcome)
{
    log_outcome(floop_finally(floop_resolved(loop, tracked("value")), fail_with_eio, NULL), "a");
    assert_ok(floop_run(loop));
    assert_log("~value a!EIO");
}

TEST(finally_waits_for_the_promise_that_it_returns)
{
    floop_promise *gate = new_promise(loop);
    floop_promise *trap = new_promise(loop);
    log_outcome(floop_finally(fulfilled_with(loop, 7), follow_data, gate), "a");
    log_outcome(floop_finally(fulfilled_with(loop, 7), follow_data, trap), "b");
    assert_ok(floop_run(loop));
    assert_log("");
    floop_resolve(gate, floop_number(1));
    floop_reject(trap, floop_number(2));
    assert_ok(floop_run(loop));
    assert_log("a=7 b!EREJECTED=2");
}

static floop_result follow_own_promise(floop *loop, floop_result result, void *derived)
{
    return floop_follow(*(floop_promise **)derived);
}

TEST(promise_that_follows_itself_is_rejected)
{
    floop_promise *promise = new_promise(loop);
    floop_resolve(promise, floop_follow(promise));
    assert_result(floop_promise_result(promise), "!EINVAL");
    assert_contains(floop_promise_result(promise).message, "itself");

    floop_promise *derived =
        floop_then(fulfilled_with(loop, 1), follow_own_promise, NULL, &derived);
    assert_result(floop_run_until(derived), "!EINVAL");
}

TEST(two_promises_that_follow_each_other_stay_pending_and_are_freed)
{
    floop_promise *a = new_promise(loop);
    floop_promise *b = new_promise(loop);
    floop_resolve(a, floop_follow(b));
    floop_resolve(b, floop_follow(a));
    assert_result(floop_run_until(a), "!EPENDING");
}

static floop_result await_data(floop *loop, void *promise)
{
    return floop_await(promise);
}

TEST(promise_from_another_loop_is_an_error)
{
    floop *other = floop_create(NULL);
    floop_promise *foreign = fulfilled_with(other, 1);
    floop_promise *promise = new_promise(loop);
    floop_resolve(promise, floop_follow(foreign));
    assert_contains(floop_promise_result(promise).message, "loop");
    assert_result(floop_run_until(promise), "!EINVAL");
    assert_result(floop_run_until(floop_resolved(loop, floop_follow(foreign))), "!EINVAL");
    assert_result(floop_run_until(floop_all(loop, FLOOP_PROMISES(foreign))), "!EINVAL");
    assert_result(floop_run_until(floop_async(loop, await_data, foreign)), "!EAWAIT");
    assert_ok(floop_destroy(other));
}

TEST(only_a_created_promise_can_be_settled_by_the_program)
{
    floop_promise *sleep = floop_sleep(loop, 5, NULL);
    assert_fails(floop_resolve(sleep, tracked("a")), FLOOP_EINVAL, "floop_resolve");
    assert_fails(floop_reject(sleep, tracked("b")), FLOOP_EINVAL, "floop_reject");
    assert_result(floop_run_until(sleep), "=nothing");
    assert_log("~a ~b");
}

static void call_with_bad_argument(floop *loop, void *data)
{
    post(loop, "task", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    log_outcome(floop_async(loop, NULL, NULL), "async");
    log_outcome(floop_all(loop, NULL, 2), "all");
    log_outcome(floop_finally(new_promise(loop), NULL, NULL), "finally");
    note("caller-done");
}

TEST(bad_argument_rejects_after_the_callers_code_and_before_any_task)
{
    floop_post_task(loop, call_with_bad_argument, NULL, NULL);
    assert_ok(floop_run(loop));
    assert_log("caller-done async!EINVAL all!EINVAL finally!EINVAL task");
}

TEST(null_promise_is_passed_along_with_the_last_error)
{
    floop_fail(-EIO, "the first failure");
    assert_null(floop_then(NULL, log_result, NULL, NULL));
    assert_null(floop_catch(NULL, log_result, NULL));
    assert_null(floop_finally(NULL, log_result, NULL));
    assert_null(floop_race(loop, FLOOP_PROMISES(fulfilled_with(loop, 1), NULL)));
    assert_null(floop_promise_retain(NULL));
    floop_promise_release(NULL);
    assert_int_equal(floop_resolve(NULL, tracked("value")), -EIO);
    assert_int_equal(floop_promise_on_release(NULL, log_release), -EIO);
    assert_int_equal(floop_promise_result(NULL).error, -EIO);
    assert_int_equal(floop_run_until(NULL).error, -EIO);
    assert_result(floop_run_until(floop_async(loop, await_data, NULL)), "!EIO");
    assert_last_error(-EIO, "the first failure");
    assert_log("~value");
}

TEST(run_until_returns_once_its_promise_has_settled)
{
    floop_set_interval(loop, log_time, 20, label("beat"));
    assert_result(floop_run_until(floop_then(floop_sleep(loop, 50, NULL), add_one, NULL, NULL)),
                  "=1");
    assert_log("beat@20 beat@40");
    assert_ms(floop_now(loop), 50);
}

TEST(run_until_is_pending_if_stopped_or_if_nothing_could_settle_it)
{
    floop_promise *promise = new_promise(loop);
    assert_result(floop_run_until(promise), "!EPENDING");

    floop_set_timeout(loop, stop_loop, 5, NULL);
    floop_resolve(promise, floop_follow(floop_sleep(loop, 10, NULL)));
    assert_result(floop_run_until(promise), "!EPENDING");

    floop_set_timeout(loop, log_time, 20, label("not-cut-short"));
    assert_ok(floop_run(loop));
    assert_log("not-cut-short@25");
}

enum {
    MILLION = 1000000
};

static floop_promise *chain_a_million(floop_promise *chain)
{
    for (int i = 0; i < MILLION; i++)
        chain = floop_then(chain, add_one, NULL, NULL);
    return chain;
}

TEST(chain_of_a_million_thens_settles)
{
    assert_result(floop_run_until(chain_a_million(fulfilled_with(loop, 0))), "=1000000");
}

TEST(chain_of_a_million_thens_that_never_settles_is_freed)
{
    floop_promise *head = floop_promise_create(loop);
    floop_promise *tail = floop_then(chain_a_million(head), log_result, NULL, label("tail"));
    assert_ok(floop_promise_on_release(tail, log_release));
    assert_ok(floop_run(loop));
    floop_promise_release(head);
    assert_log("~tail");
}

static floop_result count_down(floop *loop, floop_result result, void *data)
{
    if (result.number == 0)
        return floop_text("done");
    return floop_follow(floop_then(fulfilled_with(loop, result.number - 1), count_down, NULL, 0));
}

TEST(long_chain_of_adoptions_settles)
{
    floop_promise *chain = floop_then(fulfilled_with(loop, 100000), count_down, NULL, NULL);
    assert_result(floop_run_until(chain), "=done");
}
