/* floop_all, floop_all_settled, floop_race and floop_any. */
#include "helpers.h"

typedef floop_promise *combinator_fn(floop *loop, floop_promise *const *promises, size_t count);

static floop_result give_data(floop *loop, floop_result result, void *text)
{
    return floop_text(text);
}

static floop_result throw_data(floop *loop, floop_result result, void *text)
{
    return floop_error_with(floop_text(text), -EIO, "thrown");
}

static floop_promise *fulfils(floop *loop, double ms, const char *text)
{
    return floop_then(floop_sleep(loop, ms, NULL), give_data, NULL, label(text));
}

static floop_promise *rejects(floop *loop, double ms, const char *text)
{
    return floop_then(floop_sleep(loop, ms, NULL), throw_data, NULL, label(text));
}

static void assert_settles(floop *loop, floop_promise *promise, const char *outcome, double at)
{
    assert_result(floop_run_until(promise), outcome);
    assert_ms(floop_now(loop), at);
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

TEST(all_lists_values_in_the_order_given)
{
    floop_promise *twice = fulfils(loop, 10, "b");
    assert_settles(loop, floop_all(loop, FLOOP_PROMISES(fulfils(loop, 20, "a"), twice, twice)),
                   "=[=a,=b,=b]", 20);
}

TEST(all_rejects_with_the_first_error)
{
    floop_promise *all = floop_all(
        loop, FLOOP_PROMISES(fulfils(loop, 5, "a"), rejects(loop, 30, "b"), rejects(loop, 9, "c")));
    assert_settles(loop, all, "!EIO=c", 9);
}

TEST(all_settled_lists_values_and_errors)
{
    floop_promise *all =
        floop_all_settled(loop, FLOOP_PROMISES(fulfils(loop, 20, "a"), rejects(loop, 10, "b")));
    assert_settles(loop, all, "=[=a,!EIO=b]", 20);
}

TEST(race_takes_the_first_value)
{
    floop_promise *race =
        floop_race(loop, FLOOP_PROMISES(rejects(loop, 20, "a"), fulfils(loop, 10, "b")));
    assert_settles(loop, race, "=b", 10);
}

TEST(race_takes_the_first_error)
{
    floop_promise *race =
        floop_race(loop, FLOOP_PROMISES(fulfils(loop, 20, "a"), rejects(loop, 10, "b")));
    assert_settles(loop, race, "!EIO=b", 10);
}

TEST(any_takes_the_first_value_past_errors)
{
    floop_promise *any = floop_any(
        loop, FLOOP_PROMISES(rejects(loop, 5, "a"), fulfils(loop, 30, "b"), fulfils(loop, 9, "c")));
    assert_settles(loop, any, "=c", 9);
}

TEST(any_rejects_with_every_error_in_the_order_given)
{
    floop_promise *any =
        floop_any(loop, FLOOP_PROMISES(rejects(loop, 20, "a"), rejects(loop, 10, "b")));
    assert_settles(loop, any, "!EAGGREGATE=[!EIO=a,!EIO=b]", 20);
}

TEST(empty_input_gives_the_standards_result_at_once)
{
    assert_result(floop_promise_result(floop_all(loop, NULL, 0)), "=[]");
    assert_result(floop_promise_result(floop_all_settled(loop, NULL, 0)), "=[]");
    assert_result(floop_promise_result(floop_any(loop, NULL, 0)), "!EAGGREGATE=[]");
    assert_result(floop_run_until(floop_race(loop, NULL, 0)), "!EPENDING");
}

static combinator_fn *const combinators[] = {floop_all, floop_all_settled, floop_race, floop_any};

static floop_result log_settled(floop *loop, floop_result result, void *data)
{
    note("settled");
    return floop_nothing();
}

TEST(each_combinator_takes_one_tick)
{
    for (size_t i = 0; i < COUNT_OF(combinators); i++) {
        floop_promise *combined = combinators[i](loop, FLOOP_PROMISES(fulfilled_with(loop, 1)));
        floop_then(combined, log_settled, NULL, NULL);
        log_ticks(loop, 2);
        assert_ok(floop_run(loop));
        assert_log("1 settled 2");
    }
}

TEST(values_are_released_once_even_if_an_input_never_settles)
{
    for (size_t i = 0; i < COUNT_OF(combinators); i++) {
        floop_promise *never = floop_promise_create(loop);
        combinators[i](loop, FLOOP_PROMISES(floop_resolved(loop, tracked("value")), never));
        assert_ok(floop_run(loop));
        floop_promise_release(never);
        assert_log("~value");
    }
}

TEST(all_takes_a_hundred_thousand_promises)
{
    static floop_promise *promises[100000];
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        promises[i] = fulfilled_with(loop, (double)i);
    const floop_result list = floop_run_until(floop_all(loop, promises, COUNT_OF(promises)));
    assert_int_equal(list.size, COUNT_OF(promises));
    for (size_t i = 0; i < list.size; i++)
        assert_true(list.items[i].number == (double)i);
}
