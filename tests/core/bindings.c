/* What a binding needs: the version, the data slot, names, and handing over a promise. */
#include <stdio.h>

#include "helpers.h"

#if FLOOP_VERSION < FLOOP_VERSION_OF(1, 1, 0) || \
    FLOOP_VERSION_OF(1, 999, 999) >= FLOOP_VERSION_OF(2, 0, 0)
#error "versions must compare in the preprocessor"
#endif

TEST(version_is_that_of_the_build)
{
    note("%d.%d.%d", FLOOP_VERSION_MAJOR, FLOOP_VERSION_MINOR, FLOOP_VERSION_PATCH);
    assert_log(PROJECT_VERSION);
    assert_int_equal(floop_version(), FLOOP_VERSION);
    assert_int_equal(FLOOP_VERSION_OF(1, 2, 3), 1002003);
}

TEST(data_is_released_when_another_pointer_takes_its_place)
{
    void *first = label("first");
    assert_null(floop_get_data(loop));
    assert_ok(floop_set_data(loop, first, NULL));
    assert_ok(floop_set_data(loop, first, log_release));
    assert_ok(floop_set_data(loop, first, log_release));
    assert_ptr_equal(floop_get_data(loop), first);
    assert_log("");

    assert_ok(floop_set_data(loop, label("second"), log_release));
    assert_log("~first");
    assert_ok(floop_set_data(loop, NULL, NULL));
    assert_log("~second");
    destroy_loop();
    assert_log("");
}

static void log_slot(void *loop)
{
    note("%s", floop_get_data(loop) ? "full" : "empty");
    assert_fails(floop_set_data(loop, label("late"), log_release), FLOOP_ECANCELED,
                 "floop_set_data: the loop is being destroyed");
    assert_fails(floop_destroy(loop), FLOOP_ENESTED, "floop_destroy");
}

static floop_result pass_on(floop *loop, floop_result result, void *data)
{
    return result;
}

TEST(every_other_release_function_can_read_the_slot_during_destroy)
{
    floop_promise *pending = floop_promise_create(loop);
    assert_ok(floop_set_data(loop, loop, log_slot));
    assert_ok(floop_on_release(loop, floop_set_timeout(loop, do_nothing, 5, loop), log_slot));
    assert_ok(floop_queue_microtask_owned(loop, do_nothing, loop, log_slot));
    assert_ok(floop_promise_on_release(floop_then(pending, pass_on, NULL, loop), log_slot));
    floop_resolved(loop, floop_pointer(loop, log_slot));
    destroy_loop();
    assert_log("full full full full empty");
    floop_promise_release(pending);
}

struct interpreter {
    floop_promise *promise;
    floop_controller *controller;
    floop_target *target;
    floop_timeline *line;
    floop_sender *sender;
    const char *name;
};

static void close_interpreter(void *data)
{
    const struct interpreter *interpreter = data;
    note("%s%s", interpreter->name, describe(floop_promise_result(interpreter->promise)));
    floop_promise_release(interpreter->promise);
    floop_controller_release(interpreter->controller);
    floop_target_release(interpreter->target);
    floop_timeline_release(interpreter->line);
    floop_sender_release(interpreter->sender);
}

TEST(slot_may_release_all_that_the_program_still_holds)
{
    struct interpreter interpreter = {floop_promise_create(loop), floop_controller_create(loop),
                                      floop_target_create(loop),  floop_timeline_create(loop),
                                      floop_sender_create(loop),  floop_intern_name(loop, "lua")};
    assert_ok(floop_set_data(loop, &interpreter, close_interpreter));
    destroy_loop();
    assert_log("lua!ECANCELED");
}

static void log_own_name(floop *loop, void *data)
{
    floop_entry entry;
    floop_call_stack(loop, &entry, 1);
    note("%s", entry.name);
}

TEST(interned_name_outlives_the_string_that_it_came_from)
{
    char name[] = "game.lua:12";
    floop_set_timeout_named(loop, floop_intern_name(loop, name), log_own_name, 5, NULL);
    memset(name, 'x', sizeof name - 1);
    assert_ok(floop_run(loop));
    assert_log("game.lua:12");
    assert_string_equal(floop_intern_name(loop, ""), "");
}

TEST(each_of_many_names_has_one_copy)
{
    static const char *copies[100000];
    char name[32];
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(copies); i++) {
            snprintf(name, sizeof name, "game.lua:%06d", (int)i);
            const char *copy = floop_intern_name(loop, name);
            assert_string_equal(copy, name);
            if (round > 0)
                assert_ptr_equal(copy, copies[i]);
            copies[i] = copy;
        }
    }
}

TEST(slot_and_names_refuse_null)
{
    assert_fails(floop_set_data(NULL, NULL, NULL), FLOOP_EINVAL, "floop_set_data: the loop");
    assert_refused(floop_get_data(NULL), FLOOP_EINVAL, "floop_get_data: the loop is NULL");
    assert_refused(floop_intern_name(NULL, "a"), FLOOP_EINVAL, "the loop is NULL");
    assert_refused(floop_intern_name(loop, NULL), FLOOP_EINVAL, "floop_intern_name: the name");
}

static floop_result return_own_promise(floop *loop, floop_result result, void *data)
{
    floop_promise *own = floop_promise_create(loop);
    floop_resolve(own, tracked("value"));
    return floop_follow_and_release(own);
}

TEST(reaction_hands_over_its_only_reference)
{
    log_outcome(floop_then(fulfilled_with(loop, 1), return_own_promise, NULL, NULL), "derived");
    assert_ok(floop_run(loop));
    assert_log("derived=pointer ~value");
}

static floop_result return_retained_promise(floop *loop, void *promise)
{
    floop_await(floop_sleep(loop, 5, NULL));
    return floop_follow_and_release(promise);
}

TEST(async_function_hands_over_a_promise_that_is_still_pending)
{
    floop_promise *retained = floop_promise_retain(floop_sleep(loop, 20, NULL));
    assert_result(floop_run_until(floop_async(loop, return_retained_promise, retained)),
                  "=nothing");
    assert_ms(floop_now(loop), 20);
}

static void assert_not_followed(floop_promise *promise, int code, const char *words)
{
    const floop_result result = floop_follow_and_release(promise);
    assert_int_equal(result.error, code);
    assert_contains(result.message, words);
    floop_result_release(result);
}

TEST(only_an_owned_promise_of_a_live_loop_can_be_handed_over)
{
    assert_not_followed(fulfilled_with(loop, 1), FLOOP_EINVAL, "floop_follow_and_release");
    assert_not_followed(floop_promise_create(NULL), FLOOP_EINVAL, "floop_promise_create");

    floop_promise *orphan = floop_promise_create(loop);
    floop_resolve(orphan, tracked("value"));
    destroy_loop();
    assert_not_followed(orphan, FLOOP_ECANCELED, "the loop has been destroyed");
    assert_log("~value");
}

static void keep_reason(floop *loop, const floop_report *report, void *kept)
{
    note("%s", report->reason ? describe(*report->reason) : "none");
    if (report->reason)
        *(floop_result *)kept = floop_result_retain(*report->reason);
}

TEST(report_of_an_unhandled_rejection_carries_its_value)
{
    floop_result kept = floop_nothing();
    floop_on_report(loop, keep_reason, &kept);
    floop_then(floop_resolved(loop, floop_error_with(floop_text("thrown"), 0, "no")), pass_on, NULL,
               NULL);
    floop_set_timeout(loop, do_work, 5, &(struct work){"slow", 60});
    assert_ok(floop_run(loop));
    assert_log("!EREJECTED=thrown slow none");
    assert_string_equal(kept.bytes, "thrown");
    assert_string_equal(kept.message, "no");
    floop_result_release(kept);
}

TEST(a_promise_knows_its_loop_until_that_is_destroyed)
{
    floop_promise *promise = floop_promise_create(loop);
    assert_ptr_equal(floop_promise_loop(promise), loop);
    destroy_loop();
    assert_null(floop_promise_loop(promise));
    assert_null(floop_promise_loop(NULL));
    floop_promise_release(promise);
}

TEST(a_retained_result_is_handed_over_like_a_new_one)
{
    const floop_result only = floop_result_retain(floop_pointer(label("only"), log_release));
    const floop_result shared = floop_result_retain(floop_pointer(label("shared"), log_release));
    floop_resolved(loop, floop_result_hand_over(only));
    floop_resolved(loop, floop_result_hand_over(floop_result_retain(shared)));
    assert_log("");
    assert_int_equal(floop_result_hand_over(only).error, FLOOP_EINVAL);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    assert_ok(floop_run(loop));
    assert_log("~only");
    floop_result_release(shared);
    assert_log("~shared");
    assert_result(floop_result_hand_over(floop_number(7)), "=7");
}

static floop_id post_owned(floop *loop, const char *name, const floop_task_options *options)
{
    return floop_post_task_owned(loop, log_name, options, label(name), log_release);
}

TEST(an_owned_task_is_released_once_however_it_ends)
{
    floop_controller *scene = new_controller(loop);
    const floop_task_options in_scene = {.signal = floop_controller_signal(scene)};
    assert_fails(floop_on_release(loop, post_owned(loop, "plain", NULL), free), FLOOP_EINVAL,
                 "already has a release function");
    assert_ok(floop_keep_alive(loop, post_owned(loop, "weak", NULL), false));
    post_owned(loop, "delayed", &(floop_task_options){.delay_ms = 5});
    post_owned(loop, "background", &(floop_task_options){.priority = FLOOP_PRIORITY_BACKGROUND});
    assert_true(floop_cancel(loop, post_owned(loop, "cancelled", NULL)));
    assert_ok(floop_bind(loop, post_owned(loop, "bound", NULL), in_scene.signal));
    post_owned(loop, "aborted", &in_scene);
    floop_abort(scene);
    assert_refused(post_owned(loop, "refused", &in_scene), FLOOP_EABORTED, "already aborted");
    assert_log("~cancelled ~bound ~aborted");

    assert_ok(floop_run(loop));
    assert_log("plain ~plain weak ~weak background ~background delayed ~delayed");
    (floop_post_task_owned)(loop, log_name, NULL, label("unreleased"), NULL);
    post_owned(loop, "pending", NULL);
    destroy_loop();
    assert_log("~pending");
}

/* The library lies far from the program, which a task must hold in another way. */
TEST(an_owned_task_takes_a_release_function_of_any_library)
{
    floop_sender *sender = floop_sender_create(loop);
    floop_post_task_owned(loop, do_nothing, NULL, sender, (floop_release_fn *)floop_sender_release);
    assert_ok(floop_run(loop));
    assert_false(floop_is_alive(loop));
}

static floop_result wait_for_destroy(floop *loop, void *name)
{
    floop_await(floop_sleep(loop, 1000, NULL));
    log_name(loop, name);
    return floop_nothing();
}

TEST(coroutines_are_unwound_in_turn_with_async_functions)
{
    assert_true(floop_register_coroutine(loop, log_release, label("oldest")));
    assert_false(floop_is_alive(loop));
    floop_async(loop, wait_for_destroy, label("async"));
    floop_cancel(loop, floop_register_coroutine(loop, log_release, label("ended")));
    floop_register_coroutine(loop, log_release, label("newest"));
    assert_refused(floop_register_coroutine(loop, NULL, NULL), FLOOP_EINVAL, "NULL");
    destroy_loop();
    assert_log("~newest async ~oldest");
}
