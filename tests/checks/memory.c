/* Leaks, and loops that do not stay flat. */
#include "scenes.h"

enum {
    ROUNDS = 2500
};

static void leak(floop *loop, void *data)
{
    floop_promise *promise = floop_promise_create(loop);
    floop_resolve(promise, floop_text("It is only held by a leak."));
    floop_promise_create(loop);
    floop_format("%s", "never handed over");
    floop_signal_retain(floop_signal_any(loop, FLOOP_SIGNALS(floop_signal_timeout(loop, 1e6))));
    floop_controller_create(loop);
    floop_target_create(loop);
    floop_timeline_create(loop);
    floop_sender_create(loop);
}

#define LEAKED(what) "leak: 1 " what " in leak outlived floop_destroy, and was never released\n"

SCENE(each_kind_of_leak_is_reported,
      "leak: 2 promises made by floop_promise_create in leak outlived floop_destroy, and were "
      "never released\n" LEAKED("result made by floop_format")
          LEAKED("signal made by floop_signal_any")
              LEAKED("controller made by floop_controller_create")
                  LEAKED("event target made by floop_target_create")
                      LEAKED("time line made by floop_timeline_create")
                          LEAKED("sender made by floop_sender_create"))
{
    RUN(leak);
}

SCENE_WITH(a_leak_can_abort, "abort", CRASHES, "leak: 1 controller *", NULL)
{
    floop_controller_create(loop);
}

SCENE(a_promise_that_holds_itself_is_a_leak,
      "leak: 1 promise made by floop_promise_create in main*")
{
    floop_promise *promise = floop_promise_create(loop);
    const floop_result itself = floop_follow(promise);
    floop_resolve(promise, floop_list(&itself, 1));
    floop_promise_release(promise);
}

SCENE(releasing_after_destroy_is_no_leak, "")
{
    floop_promise *promise = floop_promise_retain(floop_sleep(loop, 1, NULL));
    floop_controller *controller = floop_controller_create(loop);
    floop_sender *sender = floop_sender_create(loop);
    const floop_result text = floop_result_retain(floop_text("held"));
    floop_run_for(loop, 0);
    destroy_now();
    floop_promise_release(promise);
    floop_controller_release(controller);
    floop_sender_release(sender);
    floop_result_release(text);
}

SCENE(a_loop_that_is_never_destroyed_has_no_leaks, "")
{
    static floop_promise *volatile held;
    held = floop_promise_create(floop_create(NULL));
    EXPECT(held);
}

static floop_result race_events(floop *loop, void *target)
{
    for (int i = 0; i < ROUNDS; i++) {
        const floop_mark mark = floop_mark_borrowed(loop);
        floop_await(floop_race(loop, FLOOP_PROMISES(floop_next_event(target, "key", NULL),
                                                    floop_sleep(loop, 1, NULL))));
        floop_release_since(loop, mark);
    }
    return floop_nothing();
}

SCENE(a_flat_loop_is_not_reported, "")
{
    floop_target *target = floop_target_create(loop);
    floop_run_until(floop_async(loop, race_events, target));
    floop_target_release(target);
}

SCENE(a_burst_is_not_growth, "")
{
    for (int i = 0; i < 2 * ROUNDS; i++)
        floop_catch(floop_sleep(loop, i, NULL), log_result, NULL);
    floop_run(loop);
}

static floop_result borrow_for_ever(floop *loop, void *data)
{
    for (int i = 0; i < ROUNDS; i++) {
        floop_await(floop_resolved(loop, floop_text("a line")));
        floop_await(floop_sleep(loop, 1, NULL));
    }
    return floop_nothing();
}

SCENE(a_loop_with_no_mark_is_explained,
      "growth: * promises made by floop_resolved in borrow_for_ever are alive, and more keep "
      "coming: they are on loan to a function that has not returned*floop_release_since\n")
{
    floop_run_until(floop_async(loop, borrow_for_ever, NULL));
}

static void repeat(floop *loop, const char *name, floop_fn *fn, void *data)
{
    for (int i = 0; i < ROUNDS; i++) {
        floop_set_timeout_named(loop, name, fn, 1, data);
        floop_run_for(loop, 5);
    }
}

static void react(floop *loop, void *promise)
{
    floop_then(promise, log_result, NULL, NULL);
}

SCENE(reactions_that_pile_up_are_explained,
      "growth: * promises made by floop_then in react *: they are still waiting*")
{
    floop_promise *never = floop_promise_create(loop);
    repeat(loop, "react", react, never);
    floop_promise_release(never);
}

static void begin_scene(floop *loop, void *data)
{
    floop_controller_create(loop);
}

SCENE(objects_that_are_never_released_are_explained,
      "growth: * controllers made by floop_controller_create in begin_scene *: the program*has not "
      "released them\nleak: 2500 controllers*")
{
    repeat(loop, "begin_scene", begin_scene, NULL);
}

static void listen_again(floop *loop, void *target)
{
    floop_listen(target, "key", log_event, NULL, NULL);
}

SCENE(listeners_that_pile_up_are_named,
      "growth: * ids are waiting, and more keep coming: the commonest is the listener log_event;*")
{
    floop_target *target = floop_target_create(loop);
    for (int i = 0; i < 40; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "timer %d", i);
        floop_set_timeout_named(loop, floop_intern_name(loop, name), do_nothing, 1e9, NULL);
    }
    repeat(loop, "listen_again", listen_again, target);
    floop_target_release(target);
}
