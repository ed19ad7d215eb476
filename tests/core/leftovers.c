/* Dropping more objects at once than one step of the loop releases. */
#include "helpers.h"

enum {
    MANY = 20000,
    MOST_IN_A_STEP = 5000
};

/* A chain of immediates that watches the releases. */
static struct watcher {
    int released, expected, seen, most_at_once;
} watcher;

static void note_one_release(void *data)
{
    watcher.released++;
}

static floop_result counted_pointer(void)
{
    return floop_pointer(NULL, note_one_release);
}

static void watch_releases(floop *loop, void *data)
{
    if (watcher.released - watcher.seen > watcher.most_at_once)
        watcher.most_at_once = watcher.released - watcher.seen;
    watcher.seen = watcher.released;
    if (watcher.released < watcher.expected)
        floop_set_immediate(loop, watch_releases, NULL);
}

static void assert_released_in_steps(floop *loop, floop_fn *drop, int count)
{
    watcher = (struct watcher){.expected = count};
    floop_set_immediate(loop, drop, NULL);
    floop_set_immediate(loop, watch_releases, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(watcher.released, count);
    assert_in_range(watcher.most_at_once, 1, MOST_IN_A_STEP);
}

static void borrow_many(floop *loop, void *data)
{
    for (int i = 0; i < MANY; i++)
        assert_non_null(floop_resolved(loop, counted_pointer()));
}

TEST(many_loans_end_in_steps)
{
    assert_released_in_steps(loop, borrow_many, MANY);
}

static floop_result borrow_many_and_return(floop *loop, void *data)
{
    borrow_many(loop, NULL);
    return floop_nothing();
}

static void start_borrower(floop *loop, void *data)
{
    floop_async(loop, borrow_many_and_return, NULL);
}

TEST(many_loans_of_an_async_function_end_in_steps)
{
    assert_released_in_steps(loop, start_borrower, MANY);
}

static void drop_long_list(floop *loop, void *data)
{
    static floop_result items[MANY];
    for (int i = 0; i < MANY; i++)
        items[i] = counted_pointer();
    floop_result_release(floop_list(items, MANY));
}

TEST(long_list_is_released_in_steps)
{
    assert_released_in_steps(loop, drop_long_list, MANY);
}

static floop_result never_runs(floop *loop, floop_result result, void *data)
{
    fail();
    return result;
}

static void drop_reactions(floop *loop, bool as_chain)
{
    floop_promise *root = floop_promise_create(loop);
    floop_promise *source = floop_promise_retain(root);
    for (int i = 0; i < MANY; i++) {
        const floop_mark mark = floop_mark_borrowed(loop);
        floop_promise *derived = floop_then(source, never_runs, NULL, NULL);
        assert_ok(floop_promise_on_release(derived, note_one_release));
        if (as_chain) {
            floop_promise_release(source);
            source = floop_promise_retain(derived);
        }
        assert_ok(floop_release_since(loop, mark));
    }
    floop_promise_release(source);
    floop_promise_release(root);
}

static void drop_chain(floop *loop, void *data)
{
    drop_reactions(loop, true);
}

static void drop_fan(floop *loop, void *data)
{
    drop_reactions(loop, false);
}

TEST(long_chain_of_reactions_is_released_in_steps)
{
    assert_released_in_steps(loop, drop_chain, MANY);
}

TEST(many_reactions_of_one_promise_are_released_in_steps)
{
    assert_released_in_steps(loop, drop_fan, MANY);
}

TEST(with_no_run_to_come_everything_is_released_at_once)
{
    watcher.released = 0;
    drop_long_list(loop, NULL);
    assert_int_equal(watcher.released, MANY);
    assert_ok(floop_run(loop));
    drop_long_list(loop, NULL);
    assert_int_equal(watcher.released, 2 * MANY);
}

TEST(release_between_a_hosts_dispatches_is_left_to_the_next)
{
    watcher.released = 0;
    assert_ok(floop_dispatch(loop, 1));
    drop_long_list(loop, NULL);
    assert_in_range(watcher.released, 1, MOST_IN_A_STEP);
    assert_true(floop_timeout(loop) == 0);
    assert_ok(floop_dispatch(loop, INFINITY));
    assert_int_equal(watcher.released, MANY);
}

static void release_many_above_a_mark(floop *loop, void *count_below)
{
    const int below = *(const int *)count_below;
    floop_promise *kept = floop_resolved(loop, tracked("kept"));
    for (int i = 0; i < below; i++)
        floop_resolved(loop, floop_nothing());
    const floop_mark mark = floop_mark_borrowed(loop);
    borrow_many(loop, NULL);
    assert_ok(floop_release_since(loop, mark));
    assert_in_range(watcher.released, 1, MOST_IN_A_STEP);
    assert_int_equal(floop_mark_borrowed(loop), mark);
    note("%s", (const char *)floop_promise_result(kept).pointer);
}

TEST(loans_below_a_mark_stay_whether_they_are_few_or_many)
{
    for (int below = 0; below <= 2 * MANY; below += 2 * MANY) {
        watcher.released = 0;
        floop_set_immediate(loop, release_many_above_a_mark, &below);
        assert_ok(floop_run(loop));
        assert_int_equal(watcher.released, MANY);
        assert_log("kept ~kept");
    }
}

TEST(dropped_promises_do_not_count_against_the_limit)
{
    watcher.released = 0;
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_PROMISES, MANY));
    floop_set_immediate(loop, borrow_many, NULL);
    floop_set_immediate(loop, borrow_many, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(watcher.released, 2 * MANY);
}

static void drop_without_returning(floop *loop, void *data)
{
    for (int round = 1; round <= 12; round++) {
        drop_long_list(loop, NULL);
        assert_true(round * MANY - watcher.released <= 8 * MANY);
    }
}

TEST(what_waits_to_be_released_is_bounded)
{
    watcher.released = 0;
    floop_set_immediate(loop, drop_without_returning, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(watcher.released, 12 * MANY);
}

static void borrow_many_and_stop(floop *loop, void *data)
{
    borrow_many(loop, NULL);
    start_borrower(loop, NULL);
    floop_stop(loop);
}

TEST(what_is_left_keeps_the_loop_alive_and_destroy_releases_it)
{
    floop *own = floop_create(NULL);
    watcher.released = 0;
    floop_set_immediate(own, borrow_many_and_stop, NULL);
    assert_ok(floop_run(own));
    assert_true(watcher.released < MANY);
    assert_true(floop_is_alive(own));
    assert_true(floop_timeout(own) == 0);
    assert_ok(floop_destroy(own));
    assert_int_equal(watcher.released, 2 * MANY);
}

static void drop_large_bytes(floop *loop, void *stop)
{
    enum {
        SIZE = 9 << 20
    };
    void *zeros = calloc(1, SIZE);
    for (int i = 0; i < 2; i++) {
        const floop_result bytes = floop_bytes(zeros, SIZE);
        note("%d", bytes.size == SIZE);
        floop_resolved(loop, bytes);
    }
    floop_free_large(zeros, SIZE);
    floop_free_large(NULL, SIZE);
    if (stop)
        floop_stop(loop);
}

/* The memory checkers see whether the pool has freed them. */
TEST(large_bytes_hold_up_neither_the_end_of_a_run_nor_destroy)
{
    floop_set_immediate(loop, drop_large_bytes, NULL);
    assert_ok(floop_run(loop));
    assert_false(floop_is_alive(loop));
    floop_set_immediate(loop, drop_large_bytes, loop);
    assert_ok(floop_run(loop));
    assert_log("1 1 1 1");
}

static floop_result sleep_above_many_loans(floop *loop, void *data)
{
    for (int i = 0; i < UINT16_MAX + 10; i++)
        floop_resolved(loop, floop_nothing());
    const floop_mark before = floop_mark_borrowed(loop);
    for (int i = 0; i < 10; i++)
        floop_await(floop_sleep(loop, 1, NULL));
    return floop_number((double)(floop_mark_borrowed(loop) - before));
}

TEST(awaited_sleeps_end_their_loans_however_many_others_there_are)
{
    assert_true(floop_run_until(floop_async(loop, sleep_above_many_loans, NULL)).number == 0);
}

static void use_other_loop_and_borrow(floop *loop, void *other)
{
    assert_ok(floop_dispatch(other, 1));
    borrow_many(loop, NULL);
}

TEST(loans_are_not_left_to_a_loop_that_their_callback_has_run)
{
    floop *other = floop_create(NULL);
    watcher.released = 0;
    floop_set_immediate(loop, use_other_loop_and_borrow, other);
    assert_ok(floop_run(loop));
    const int released = watcher.released;
    assert_ok(floop_destroy(other));
    assert_int_equal(released, MANY);
}

static void drop_list_on_release(void *data)
{
    drop_long_list(NULL, NULL);
}

TEST(destroy_leaves_nothing_to_another_loop)
{
    floop *own = floop_create(NULL);
    watcher.released = 0;
    borrow_many(own, NULL);
    assert_ok(
        floop_on_release(own, floop_set_immediate(own, borrow_many, NULL), drop_list_on_release));
    assert_ok(floop_dispatch(loop, 1));
    assert_ok(floop_destroy(own));
    assert_int_equal(watcher.released, 2 * MANY);
}

static floop_result borrow_many_and_follow(floop *loop, void *followed)
{
    borrow_many(loop, NULL);
    return floop_follow(followed);
}

static void stop_run(floop *loop, void *data)
{
    floop_stop(loop);
}

TEST(list_that_is_left_over_may_hold_a_promise_of_another_loop)
{
    static floop_result items[MANY];
    floop *other = floop_create(NULL);
    floop_promise *followed = floop_promise_create(other);
    floop_async(other, borrow_many_and_follow, followed);
    assert_ok(floop_run(other));
    watcher.released = 0;
    items[0] = floop_follow(followed);
    for (int i = 1; i < MANY; i++)
        items[i] = counted_pointer();
    const floop_result list = floop_list(items, MANY);
    floop_promise_release(followed);

    assert_ok(floop_dispatch(loop, 1));
    floop_result_release(list);
    while (watcher.released < MANY) {
        floop_set_immediate(loop, stop_run, NULL);
        assert_ok(floop_run(loop));
    }
    assert_ok(floop_destroy(other));
    assert_int_equal(watcher.released, 2 * MANY - 1);
}
