/* Handles that clean up, before or after their loop. */
#include <memory>
#include <vector>

#include "kit.hpp"

CPP_TEST(a_scoped_id_cancels_as_it_ends_or_is_replaced)
{
    std::vector<fl::scoped_id> timers;
    for (const char *name : {"a", "b", "c"})
        timers.emplace_back(loop.set_timeout(logs(name), 10));
    timers[0] = loop.set_timeout(logs("d"), 10);
    assert_log("~a");
    assert_true(timers[0]->restart_timer(20));
    timers[1].release();
    timers.pop_back();
    assert_log("~c");
    loop.run();
    assert_log("b ~b d ~d");
    assert_false(timers[0].cancel());
}

CPP_TEST(a_scoped_id_that_cannot_be_made_cancels_at_once)
{
    const fl::resolver<> only(loop);
    floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 1);
    assert_throws(fl::scoped(loop.set_timeout(logs("a"), 1)), "ELIMIT");
    assert_log("~a");
}

CPP_TEST(every_handle_may_outlive_its_loop)
{
    const fl::scoped timer = loop.set_interval(logs("timer"), 1);
    const fl::abort_scope scene(loop);
    const fl::abort_signal timeout = fl::abort_signal::timeout(loop, 1s);
    const fl::event_target target(loop);
    const fl::timeline line(loop);
    const fl::sender sender(loop);
    const auto text = fl::resolved(loop, "kept");
    destroy_loop();
    assert_log("~timer");

    assert_false(timer);
    assert_false(timer->cancel());
    scene.abort();
    assert_text(text.result().value(), "kept");
    assert_false(timeout.on_abort(logs("a")));
    assert_false(target.listen("key", logs("b")));
    assert_throws(target.next_event("key"), "ECANCELED");
    assert_false(line.set_timeout(logs("c"), 1));
    assert_throws(line.sleep(1), "ECANCELED");
    assert_log("~a ~b ~c");
}

CPP_TEST(a_closure_may_own_handles_when_the_loop_is_destroyed)
{
    loop.set_timeout([inner = fl::scoped(loop.set_timeout(logs("inner"), 5)),
                      scene = fl::abort_scope(loop), target = fl::event_target(loop)] {},
                     10);
    destroy_loop();
    assert_log("~inner");
}

CPP_TEST(a_scope_aborts_as_it_ends_and_a_controller_does_not)
{
    loop.set_timeout(logs("free"), 10).bind(fl::abort_controller(loop).signal());
    auto scene = std::make_unique<fl::abort_scope>(loop);
    scene->signal().on_abort(logs("menu"));
    *scene = fl::abort_scope(loop);
    assert_log("menu ~menu");
    const fl::abort_signal signal = scene->signal();
    const auto wait = loop.sleep(1h, signal);
    signal.throw_if_aborted();
    scene.reset();
    assert_throws(signal.throw_if_aborted(), "EABORTED");
    assert_throws(loop.run_until(wait), "EABORTED");
    assert_false(signal.on_abort([] {}));
    loop.run();
    assert_log("free ~free");
}

CPP_TEST(an_id_that_has_ended_is_harmless)
{
    const fl::abort_controller scene(loop);
    const fl::id timer = loop.set_timeout([] {}, 1);
    loop.run();
    assert_throws(timer.bind(scene.signal()), "nothing");
    assert_throws(timer.keep_alive(false), "nothing");
    assert_false(timer.restart_timer(1));
    assert_false(timer.cancel());

    const fl::loop other;
    assert_throws(other.set_timeout([] {}, 1).bind(scene.signal()), "EINVAL");
}

CPP_TEST(signals_carry_reasons_and_priorities)
{
    const fl::abort_controller scene(loop);
    fl::task_signal_options follow;
    follow.priority_source = scene.signal();
    const auto any = fl::abort_signal::any(loop, {{}, scene.signal()}, follow);
    any.on_priority_change(
        [&](floop_priority previous) { note("%d>%d", previous, any.priority()); });
    scene.set_priority(FLOOP_PRIORITY_BACKGROUND);
    assert_log("2>3");

    assert_throws(loop.run_until(loop.sleep(1s, fl::abort_signal::within(loop, any, 10ms))),
                  "ETIMEDOUT");
    const auto task = loop.run_task([] { return 1; }, {FLOOP_PRIORITY_DEFAULT, any, 1s});
    scene.abort(fl::error(std::make_exception_ptr(level_error("left"))));
    assert_throws(loop.run_until(task), "level_error:left");
    assert_text(any.reason().what(), "left");
}

CPP_TEST(a_target_carries_typed_details)
{
    struct hit {
        int damage;
    };
    auto target = std::make_unique<fl::event_target>(loop);
    target->listen("hit", [](const fl::event &event) {
        note("%s=%d", std::string(event.type()).c_str(), event.detail<hit>().damage);
        if (event.detail<hit>().damage > 5)
            event.stop_immediate_propagation();
    });
    target->listen("hit", logs("once"), {{}, true});
    target->listen("hit", [] { throw level_error("cave"); });
    target->listen("other", logs("unheard"));
    const auto next = target->next_event<hit>("hit");
    target->dispatch_event("hit", hit{9});
    target->dispatch_event("hit", hit{1});
    assert_int_equal(loop.run_until(next).damage, 1);
    target.reset();
    assert_log("hit=9 hit=1 once ~once ~unheard");
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 1);
}

CPP_TEST(a_time_line_scales_its_timers_and_cancels_them)
{
    {
        const fl::timeline world(loop);
        world.set_rate(0.5);
        world.set_timeout(logs("timeout"), 10ms);
        world.set_interval(logs("interval"), 1s);
        assert_throws(loop.run_until(world.sleep(1s, world.signal_timeout(20ms))), "ETIMEDOUT");
        assert_ms(loop.now(), 40);
        world.pause();
        assert_true(world.paused() && world.rate() == 0.5 && world.now() == 20);
    }
    assert_log("timeout ~timeout ~interval");
}

CPP_TEST(a_destructor_may_schedule_and_dispatch_while_the_loop_is_destroyed)
{
    const fl::event_target world(loop);
    std::shared_ptr<void> last_words(nullptr, [&](void *) {
        world.dispatch_event("died", 1);
        loop.queue_microtask(logs("microtask"));
        assert_false(loop.post_task(logs("task")));
    });
    loop.set_timeout([held = std::move(last_words)] {}, 1h);
    destroy_loop();
    assert_log("~microtask ~task");
}

CPP_TEST(a_loop_that_ends_in_its_own_callback_stops_and_is_left_whole)
{
    auto own = std::make_unique<fl::loop>();
    floop *plain = *own;
    own->on_report(logs("hook"));
    own->post_task([&] { own.reset(); });
    own->post_task(logs("later"));
    assert_ok(floop_run(plain));
    assert_log("~hook");
    assert_ok(floop_destroy(plain));
    assert_log("~later");
}

CPP_TEST(lambdas_give_the_loop_its_input)
{
    const fl::event_target keys(loop);
    keys.listen<int>("key", [&](int key) {
        note("%d", key);
        loop.queue_microtask([] { note("microtask"); });
    });
    int waiting = 2;
    const fl::scoped input = fl::add_input(
        loop, [&] { return waiting > 0 ? 0ms : 1h; },
        [&, held = witness("input")] {
            if (waiting > 0)
                keys.dispatch_event("key", waiting);
            return waiting-- > 0;
        });
    loop.run_until(loop.sleep(10));
    input->cancel();
    assert_log("2 microtask 1 microtask ~input");
}

CPP_TEST(a_lambda_fills_a_stream_or_fails_it)
{
    const fl::stream numbers = fl::add_stream(
        loop, [pulls = 0, held = witness("pull")](char *into, std::size_t room) mutable {
            if (pulls++ > 0)
                throw fl::error(FLOOP_EIO, "the tape has snapped");
            return std::string_view("one\n").copy(into, room);
        });
    assert_text(*loop.run_until(numbers.read_line()), "one");
    const auto next = numbers.read_line();
    assert_throws(loop.run_until(next), "EIO");
    assert_contains(next.result().error().what(), "snapped");
    assert_log("~pull");
}

CPP_TEST(a_display_presents_until_it_is_hidden_or_gone)
{
    auto screen = std::make_unique<fl::display>(loop, [held = witness("present")]() -> bool {
        note("%s", held.name());
        throw level_error("lost the context");
    });
    loop.run_until(loop.next_frame());
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 1);
    fl::display_options hidden;
    hidden.hidden = true;
    screen->update(hidden);
    loop.request_animation_frame(logs("frame"));
    loop.run_for(100);
    screen.reset();
    loop.run();
    assert_log("present ~present frame ~frame");
}

CPP_TEST(saved_task_options_are_inherited_again)
{
    const fl::abort_controller scene(loop);
    const fl::task_options saved = loop.run_until(loop.run_task(
        [&] { return loop.get_task_options(); }, {FLOOP_PRIORITY_BACKGROUND, scene.signal()}));
    assert_int_equal(saved.priority, FLOOP_PRIORITY_BACKGROUND);
    const auto yielded = loop.call_as_task([&] { return loop.yield(); }, saved);
    scene.abort();
    assert_throws(loop.run_until(yielded), "EABORTED");
    assert_throws(loop.call_as_task([] { throw level_error("cave"); }, {}), "level_error:cave");
}
