/* What the library and add-ons hold is safe from the program's releases, and is given up once it is
 * unwanted. */
#include <frameloop/held.h>

#include "support.h"

TEST(a_stray_release_cannot_take_an_add_ons_signal)
{
    floop_signal *held = floop_signal_hold(floop_signal_timeout(loop, 5));
    floop_signal_release(held);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    assert_ok(floop_run(loop));
    assert_result(floop_signal_reason(held), "!ETIMEDOUT");
    destroy_loop();
    floop_signal_let_go(held);
}

TEST(a_stray_release_cannot_take_an_add_ons_promise)
{
    floop_promise *held = floop_promise_create_held(loop, "pad_next_button");
    floop_then(held, log_result, NULL, label("button"));
    floop_promise_release(held);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    floop_promise_release_lent(held);
    assert_last_error(FLOOP_EINVAL, "not held from floop_promise_create_lent");
    assert_ok(floop_run(loop));
    assert_fails(floop_resolve(held, floop_text("mine")), FLOOP_EINVAL,
                 "not from floop_promise_create");
    assert_ok(floop_resolve_held(held, floop_number(3)));
    assert_ok(floop_run(loop));
    assert_log("button=3");
}

TEST(only_a_held_promise_can_be_settled_as_one)
{
    floop_promise *sleep = floop_sleep(loop, 1, NULL);
    assert_fails(floop_resolve_held(sleep, floop_pointer(label("refused"), log_release)),
                 FLOOP_EINVAL, "not held from floop_promise_create_held");
    assert_ok(floop_resolve_held(NULL, floop_pointer(label("unused"), log_release)));
    assert_log("~refused ~unused");
    assert_fails(floop_cancel_if_unwanted(sleep, 1), FLOOP_EINVAL, "not held");
    floop_promise *held = floop_promise_create_held(loop, "pad_next_button");
    const floop_id ended = floop_set_timeout(loop, do_nothing, 1, NULL);
    floop_cancel(loop, ended);
    assert_fails(floop_cancel_if_unwanted(held, ended), FLOOP_ESTALE, "has ended");
    assert_result(floop_run_until(sleep), "=nothing");
    destroy_loop();
    assert_ok(floop_resolve_held(held, floop_pointer(label("late"), log_release)));
    assert_log("~late");
}

TEST(a_second_release_of_a_controller_leaves_its_signal_to_its_holders)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_promise *sleep = floop_sleep(loop, 5, floop_controller_signal(controller));
    floop_controller_release(controller);
    floop_controller_release(controller);
    assert_last_error(FLOOP_EINVAL, "released already");
    assert_result(floop_run_until(sleep), "=nothing");
}

static void release_target(void *target)
{
    floop_target_release(target);
}

TEST(a_target_cannot_be_released_again_from_its_own_release)
{
    floop_target *target = floop_target_create(loop);
    floop_on_release(loop, floop_listen(target, "key", log_event, NULL, target), release_target);
    floop_target_release(target);
    assert_last_error(FLOOP_EINVAL, "released already");
}

TEST(a_second_release_of_a_sender_leaves_it_to_the_loop)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_send(sender, log_name, label("sent"));
    floop_sender_release(sender);
    floop_sender_release(sender);
    assert_last_error(FLOOP_EINVAL, "released already");
    assert_ok(floop_run(loop));
    assert_log("sent");
}

TEST(a_new_result_may_be_handed_over)
{
    const floop_result text = floop_result_hand_over(floop_text("new"));
    assert_result(floop_run_until(floop_resolved(loop, text)), "=new");
}

static void note_number(void *number)
{
    note("%d", *(int *)number);
}

TEST(a_result_can_hold_what_it_points_to)
{
    const floop_result made = floop_pointer_new(sizeof(int), note_number);
    assert_int_equal(*(int *)made.pointer, 0);
    *(int *)made.pointer = 7;
    floop_result_release(made);
    assert_log("7");
    floop_result_release(floop_pointer_new(0, NULL));
    assert_int_equal(floop_pointer_new(SIZE_MAX, NULL).error, FLOOP_ENOMEM);
}

NATIVE_TEST(a_sources_target_is_not_the_programs_to_release)
{
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    floop_on(loop, socket, "error", log_event, label("heard"));
    floop_target_release(floop_source_target(loop, socket));
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    assert_ok(floop_dispatch_event(floop_source_target(loop, socket), "error", floop_nothing()));
    assert_log("heard");
}

static floop_result race_for_keys(floop *loop, void *target)
{
    for (int round = 0; round < 500; round++) {
        const floop_mark mark = floop_mark_borrowed(loop);
        const floop_result won =
            floop_await(floop_race(loop, FLOOP_PROMISES(floop_next_event(target, "key", NULL),
                                                        floop_sleep(loop, 1, NULL))));
        if (won.error)
            return won;
        floop_release_since(loop, mark);
    }
    return floop_nothing();
}

TEST(waits_that_lose_races_do_not_pile_up)
{
    floop_target *target = floop_target_create(loop);
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 40));
    floop_promise *racers[5];
    for (size_t i = 0; i < COUNT_OF(racers); i++)
        racers[i] = floop_async(loop, race_for_keys, target);
    assert_int_equal(floop_run_until(floop_all(loop, racers, COUNT_OF(racers))).error, 0);
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
    floop_target_release(target);
}

TEST(a_loser_that_is_held_or_has_a_reaction_still_hears_its_event)
{
    floop_target *target = floop_target_create(loop);
    floop_promise *kept = floop_promise_retain(floop_next_event(target, "key", NULL));
    floop_promise *heard = floop_next_event(target, "key", NULL);
    floop_then(heard, log_result, log_result, label("heard"));
    floop_run_until(floop_race(loop, FLOOP_PROMISES(kept, heard, floop_sleep(loop, 1, NULL))));
    floop_run_until(floop_async(loop, race_for_keys, target));

    floop_dispatch_event(target, "key", floop_number(7));
    assert_result(floop_run_until(kept), "=7");
    assert_log("heard=7");
    floop_promise_release(kept);
    floop_target_release(target);
}
