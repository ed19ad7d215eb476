/* floop_yield, and the context that a continuation inherits. */
#include "helpers.h"

static void yield_now(floop *loop, void *data)
{
    post(loop, "blocking", FLOOP_PRIORITY_USER_BLOCKING, NULL);
    post(loop, "visible", FLOOP_PRIORITY_USER_VISIBLE, NULL);
    post(loop, "background", FLOOP_PRIORITY_BACKGROUND, NULL);
    log_outcome(floop_yield(loop), "yield");
}

static void run_at(floop *loop, floop_priority priority, floop_fn *fn, void *data)
{
    floop_post_task(loop, fn, &(floop_task_options){.priority = priority}, data);
    assert_ok(floop_run(loop));
}

TEST(continuation_ranks_above_tasks_of_its_own_priority)
{
    run_at(loop, FLOOP_PRIORITY_USER_BLOCKING, yield_now, NULL);
    assert_log("yield=nothing blocking visible background");
    run_at(loop, FLOOP_PRIORITY_USER_VISIBLE, yield_now, NULL);
    assert_log("blocking yield=nothing visible background");
    run_at(loop, FLOOP_PRIORITY_BACKGROUND, yield_now, NULL);
    assert_log("blocking visible yield=nothing background");
}

static void yield_from_timer(floop *loop, void *data)
{
    floop_set_timeout(loop, yield_now, 5, NULL);
}

TEST(yield_outside_a_posted_task_is_user_visible)
{
    run_at(loop, FLOOP_PRIORITY_BACKGROUND, yield_from_timer, NULL);
    assert_log("blocking yield=nothing visible background");

    yield_now(loop, NULL);
    assert_ok(floop_run(loop));
    assert_log("blocking yield=nothing visible background");
}

static void yield_from_microtask(floop *loop, void *data)
{
    floop_queue_microtask(loop, yield_now, NULL);
}

static void yield_from_tick(floop *loop, void *data)
{
    floop_next_tick(loop, yield_now, NULL);
}

static floop_result yield_in_reaction(floop *loop, floop_result result, void *data)
{
    yield_now(loop, NULL);
    return result;
}

static void yield_from_reaction(floop *loop, void *data)
{
    floop_then(floop_sleep(loop, 10, NULL), yield_in_reaction, NULL, NULL);
}

static floop_result sleep_then_yield(floop *loop, void *data)
{
    return yield_in_reaction(loop, floop_await(floop_sleep(loop, 10, NULL)), NULL);
}

static void yield_from_async(floop *loop, void *data)
{
    floop_async(loop, sleep_then_yield, NULL);
}

TEST(priority_is_inherited_through_microtasks_reactions_and_awaits)
{
    floop_fn *const routes[] = {yield_from_microtask, yield_from_tick, yield_from_reaction,
                                yield_from_async};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        run_at(loop, FLOOP_PRIORITY_BACKGROUND, routes[i], NULL);
        assert_log("blocking visible yield=nothing background");
    }
}

static void resolve_promise(floop *loop, void *promise)
{
    floop_resolve(promise, floop_nothing());
}

TEST(reaction_keeps_the_context_that_registered_it_not_the_one_that_resolved)
{
    floop_promise *promise = new_promise(loop);
    floop_then(promise, yield_in_reaction, NULL, NULL);
    run_at(loop, FLOOP_PRIORITY_BACKGROUND, resolve_promise, promise);
    assert_log("blocking yield=nothing visible background");
}

static void run_under(floop *loop, floop_controller *controller, floop_fn *fn)
{
    const floop_task_options options = {.signal = floop_controller_signal(controller)};
    floop_post_task(loop, fn, &options, controller);
    assert_ok(floop_run(loop));
}

static void yield_then_demote(floop *loop, void *controller)
{
    yield_now(loop, NULL);
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
}

TEST(waiting_continuation_follows_its_signals_priority)
{
    run_under(loop, new_controller(loop), yield_then_demote);
    assert_log("blocking visible yield=nothing background");
}

static void yield_around_abort(floop *loop, void *controller)
{
    log_outcome(floop_yield(loop), "before");
    assert_ok(floop_abort(controller));
    log_outcome(floop_yield(loop), "after");
}

TEST(yield_rejects_when_its_tasks_signal_aborts)
{
    run_under(loop, new_controller(loop), yield_around_abort);
    assert_log("before!EABORTED after!EABORTED");
}

static void release_then_yield(floop *loop, void *controller)
{
    assert_ok(floop_set_priority(controller, FLOOP_PRIORITY_BACKGROUND));
    yield_from_async(loop, NULL);
    floop_controller_release(controller);
}

TEST(context_outlives_its_controller)
{
    run_under(loop, floop_controller_create(loop), release_then_yield);
    assert_log("blocking visible yield=nothing background");
}

static floop_result crunch(floop *loop, void *data)
{
    while (floop_now(loop) < 20) {
        assert_ok(floop_advance(loop, 1));
        if (floop_should_yield(loop))
            assert_ok(floop_await(floop_yield(loop)).error);
    }
    return floop_nothing();
}

TEST(work_that_yields_when_told_keeps_timers_on_time)
{
    floop_set_interval(loop, log_time, 6, label("beat"));
    assert_ok(floop_run_until(floop_async(loop, crunch, NULL)).error);
    assert_log("beat@6 beat@12 beat@18");
}
