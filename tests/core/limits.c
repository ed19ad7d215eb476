/* Limits, and what happens past them. */
#include "helpers.h"

enum {
    KIB = 1 << 10,
    MIB = 1 << 20
};

TEST(limits_have_their_stated_defaults_which_zero_restores)
{
    const size_t defaults[] = {
        [FLOOP_LIMIT_IDS] = 16777215,          [FLOOP_LIMIT_MICROTASKS] = 16777216,
        [FLOOP_LIMIT_SENDER_QUEUE] = 65536,    [FLOOP_LIMIT_PROMISES] = 16777216,
        [FLOOP_LIMIT_ASYNC_FUNCTIONS] = 20000, [FLOOP_LIMIT_ASYNC_STACK] = 1 << 20,
        [FLOOP_LIMIT_FILE_SIZE] = 1 << 30,     [FLOOP_LIMIT_WRITE_QUEUE] = 64 << 20,
        [FLOOP_LIMIT_POOL_QUEUE] = 1048576,    [FLOOP_LIMIT_LINE] = 16 << 20,
    };
    for (floop_limit limit = 0; limit < COUNT_OF(defaults); limit++) {
        assert_int_equal(floop_get_limit(loop, limit), defaults[limit]);
        assert_ok(floop_set_limit(loop, limit, defaults[limit] / 2));
        assert_int_equal(floop_get_limit(loop, limit), defaults[limit] / 2);
        assert_ok(floop_set_limit(loop, limit, 0));
        assert_int_equal(floop_get_limit(loop, limit), defaults[limit]);
    }
}

TEST(unknown_limit_or_a_value_out_of_range_is_refused)
{
    assert_fails(floop_set_limit(loop, FLOOP_LIMIT_IDS, 16777216), FLOOP_EINVAL, "16777215");
    assert_fails(floop_set_limit(loop, FLOOP_LIMIT_ASYNC_STACK, 1), FLOOP_EINVAL, "set_limit");
    assert_fails(floop_set_limit(loop, FLOOP_LIMIT_ASYNC_STACK, SIZE_MAX), FLOOP_EINVAL, "limit");
    assert_fails(floop_set_limit(loop, 1000, 1), FLOOP_EINVAL, "floop_set_limit");
    assert_refused(floop_get_limit(loop, 1000), FLOOP_EINVAL, "floop_get_limit");
    assert_int_equal(floop_get_limit(loop, FLOOP_LIMIT_IDS), 16777215);
}

TEST(past_the_limit_of_ids_calls_fail_until_one_ends)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 2));
    const floop_id first = floop_set_timeout(loop, log_name, 5, label("a"));
    floop_set_timeout(loop, log_name, 5, label("b"));
    assert_refused(floop_set_timeout(loop, log_name, 5, label("c")), FLOOP_ELIMIT, "LIMIT_IDS");
    assert_refused(floop_set_immediate(loop, log_name, label("c")), FLOOP_ELIMIT, "immediate");
    assert_refused(floop_post_task(loop, log_name, NULL, label("c")), FLOOP_ELIMIT, "post_task");
    assert_refused(floop_request_animation_frame(loop, log_frame, NULL), FLOOP_ELIMIT, "frame");
    assert_refused(floop_request_idle_callback(loop, log_idle, 9, NULL), FLOOP_ELIMIT, "idle");
    assert_refused(floop_sender_create(loop), FLOOP_ELIMIT, "floop_sender_create");

    floop_cancel(loop, first);
    assert_true(floop_set_timeout(loop, log_name, 5, label("d")));
    assert_ok(floop_run(loop));
    assert_log("b d");
}

NATIVE_TEST(what_needs_an_id_inside_is_refused_cleanly_past_the_limit)
{
    const floop_descriptor fd = new_channel(loop)->ours;
    floop_target *target = new_target(loop);
    floop_signal *signal = floop_controller_signal(new_controller(loop));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 4));
    assert_refused(floop_request_idle_callback(loop, log_idle, 9, NULL), FLOOP_ELIMIT, "idle");

    assert_true(floop_request_idle_callback(loop, log_idle, 0, label("last")));
    assert_refused(floop_watch(loop, fd, FLOOP_WRITABLE, log_ready, NULL), FLOOP_ELIMIT, "watch");
    assert_refused(floop_listen(target, "key", log_event, NULL, NULL), FLOOP_ELIMIT, "listen");
    assert_refused(floop_on_abort(signal, do_nothing, NULL), FLOOP_ELIMIT, "floop_on_abort");
    assert_refused(floop_signal_timeout(loop, 5), FLOOP_ELIMIT, "floop_signal_timeout");
    assert_refused(floop_register(loop, &(floop_registration){0}), FLOOP_ELIMIT, "register");
    assert_refused(floop_set_interval(loop, do_nothing, 5, NULL), FLOOP_ELIMIT, "interval");
    log_outcome(floop_next_event(target, "key", signal), "event");
    log_outcome(floop_next_frame(loop, signal), "frame");
    log_outcome(floop_yield(loop), "yield");
    assert_ok(floop_run(loop));
    assert_log("event!ELIMIT frame!ELIMIT yield!ELIMIT last");
}

TEST(limit_below_what_is_in_use_loses_nothing)
{
    for (int i = 0; i < 3; i++)
        floop_set_immediate(loop, log_name, label("a"));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 1));
    assert_refused(floop_set_immediate(loop, log_name, label("b")), FLOOP_ELIMIT, "LIMIT_IDS");
    assert_ok(floop_run(loop));
    assert_log("a a a");
}

TEST(microtasks_and_ticks_share_a_limit_and_refused_data_stays_with_the_caller)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_MICROTASKS, 2));
    assert_ok(floop_queue_microtask(loop, log_name, label("microtask")));
    assert_ok(floop_next_tick(loop, log_name, label("tick")));
    assert_fails(floop_queue_microtask_owned(loop, log_name, label("x"), log_release), FLOOP_ELIMIT,
                 "LIMIT_MICROTASKS");
    assert_fails(floop_next_tick(loop, log_name, label("x")), FLOOP_ELIMIT, "floop_next_tick");
    assert_ok(floop_run(loop));
    assert_log("tick microtask");
    assert_ok(floop_next_tick(loop, do_nothing, NULL));
}

TEST(full_microtask_queue_does_not_lose_a_reaction)
{
    floop_promise *promise = new_promise(loop);
    log_outcome(promise, "reaction");
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_MICROTASKS, 1));
    floop_queue_microtask(loop, log_name, label("microtask"));
    assert_ok(floop_resolve(promise, floop_number(1)));
    assert_ok(floop_run(loop));
    assert_log("microtask reaction=1");
}

TEST(past_the_limit_of_promises_a_chain_gives_null_and_keeps_the_first_error)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 2));
    floop_promise *chain = fulfilled_with(loop, 1);
    for (int i = 0; i < 4; i++)
        chain = floop_then(chain, log_result, NULL, label("then"));
    assert_null(chain);
    assert_last_error(FLOOP_ELIMIT, "LIMIT_PROMISES");
    assert_null(floop_resolved(loop, tracked("value")));
    assert_ok(floop_run(loop));
    assert_log("~value then=1");
    assert_non_null(fulfilled_with(loop, 2));
}

static floop_result log_and_sleep(floop *loop, void *name)
{
    log_name(loop, name);
    return floop_await(floop_sleep(loop, 5, NULL));
}

TEST(past_the_limit_an_async_function_does_not_start_and_its_promise_rejects)
{
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_ASYNC_FUNCTIONS, 2));
    floop_async(loop, log_and_sleep, label("a"));
    floop_async(loop, log_and_sleep, label("b"));
    log_outcome(floop_async(loop, log_and_sleep, label("c")), "third");
    assert_ok(floop_run(loop));
    floop_async(loop, log_and_sleep, label("d"));
    assert_log("a b third!ELIMIT d");
}

static floop_result fill_three_mib_of_stack(floop *loop, void *data)
{
    volatile char *block = __builtin_alloca(3 * (size_t)MIB);
    for (size_t i = 3 * (size_t)MIB; i > 0; i -= KIB)
        block[i - 1] = 7;
    floop_await(floop_sleep(loop, 5, NULL));
    return floop_number(block[KIB - 1]);
}

TEST(larger_stack_applies_to_new_functions_though_smaller_ones_are_pooled)
{
    floop_async(loop, log_and_sleep, label("small"));
    assert_ok(floop_run(loop));
    floop_async(loop, log_and_sleep, label("suspended"));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_ASYNC_STACK, 4 * (size_t)MIB + 1));
    for (int round = 0; round < 3; round++)
        assert_result(floop_run_until(floop_async(loop, fill_three_mib_of_stack, NULL)), "=7");
}
