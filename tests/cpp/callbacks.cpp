/* Function objects as callbacks: when they run and are destroyed, their names and exceptions. */
#include <array>
#include <cstdlib>
#include <functional>

#include "kit.hpp"

CPP_TEST(each_kind_runs_in_its_turn_and_is_then_destroyed)
{
    loop.request_idle_callback(logs("idle"));
    loop.set_timeout(logs("timeout"), 100ms);
    loop.set_immediate(logs("immediate"));
    loop.post_task(logs("task"));
    loop.request_animation_frame(logs("frame"));
    loop.queue_microtask(logs("microtask"));
    loop.next_tick(logs("tick"));
    loop.run();
    assert_log("tick ~tick microtask ~microtask frame ~frame task ~task immediate ~immediate "
               "idle ~idle timeout ~timeout");
    assert_ms(loop.now(), 100);
}

CPP_TEST(a_callback_that_never_runs_is_destroyed_too)
{
    const fl::abort_controller scene(loop);
    assert_true(loop.set_timeout(logs("cancelled"), 1).cancel());
    loop.set_interval(logs("bound"), 1).bind(scene.signal());
    scene.abort();
    assert_false(loop.post_task(logs("aborted"), {FLOOP_PRIORITY_DEFAULT, scene.signal()}));
    floop_set_limit(loop, FLOOP_LIMIT_MICROTASKS, 1);
    loop.queue_microtask(logs("pending"));
    assert_throws(loop.queue_microtask(logs("refused")), "ELIMIT");
    destroy_loop();
    assert_log("~cancelled ~bound ~aborted ~refused ~pending");
}

CPP_TEST(callbacks_get_their_parameters)
{
    loop.request_animation_frame(
        [](const floop_frame &frame) { note("%d", static_cast<int>(frame.number)); });
    loop.request_idle_callback(
        [&](const floop_idle &idle) { note("%d", &idle == floop_current_idle(loop)); });
    floop_descriptor ends[2];
    make_socket_pair(ends);
    fl::id watch;
    watch = loop.watch(ends[0], FLOOP_WRITABLE, [&](unsigned events) {
        note("%u", events);
        watch.cancel();
    });
    loop.run();
    assert_log("1 2 1");
    close_socket(ends[0]);
    close_socket(ends[1]);
}

CPP_TEST(a_mutable_lambda_keeps_its_state)
{
    static fl::id timer;
    timer = loop.set_interval([count = 0]() mutable { note("%d", ++count); }, 10);
    loop.run_for(35ms);
    timer.cancel();
    timer = loop.set_timeout(
        [count = 0]() mutable {
            note("%d", ++count);
            if (count < 2)
                timer.restart_timer(5);
        },
        5);
    loop.run();
    assert_log("1 2 3 1 2");
    assert_false(timer.restart_timer(5));
}

static void plain_function()
{
    note("function");
}

CPP_TEST(any_function_object_will_do)
{
    struct alignas(128) aligned {
        void operator()() const
        {
            note("%d", static_cast<int>(reinterpret_cast<std::uintptr_t>(this) % 128));
        }
    };
    std::array<int, 100> large{};
    large.back() = 7;
    loop.post_task(plain_function);
    loop.post_task(std::function<void()>(plain_function));
    loop.post_task([large] { note("%d", large.back()); });
    loop.post_task([only = witness("8")] { note("%s", only.name()); });
    loop.post_task([small = static_cast<char>(9)] { note("%d", small); });
    loop.post_task(aligned());
    loop.run();
    assert_log("function function 7 8 ~8 9 0");
    assert_throws(loop.post_task(static_cast<void (*)()>(nullptr)), "EINVAL");
    assert_throws(loop.set_interval(static_cast<void (*)()>(nullptr), 1), "EINVAL");
}

CPP_TEST(a_callback_is_named_after_its_place)
{
    const auto log_own_name = [loop] { note("%s", running_name(loop).c_str()); };
    const int line = __LINE__;
    loop.post_task(log_own_name);
    loop.post_task(log_own_name);
    loop.post_task(log_own_name, "autosave");
    loop.post_task(log_own_name, loop.intern_name("enemy " + std::to_string(7)));
    loop.run();
    assert_text(take_log(), here_at("callbacks.cpp", line + 1) + " " +
                                here_at("callbacks.cpp", line + 2) + " autosave enemy 7");
}

CPP_TEST(an_exception_is_reported_and_the_loop_goes_on)
{
    const int line = __LINE__;
    const fl::id interval = loop.set_interval([] { throw level_error("no such level"); }, 10);
    loop.run_for(25);
    interval.cancel();
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 2);
    const captured_report *report = last_report(FLOOP_REPORT_UNHANDLED_REJECTION);
    assert_contains(report->message, "no such level");
    assert_text(report->callback, here_at("callbacks.cpp", line + 1));

    loop.queue_microtask([] { throw 42; });
    loop.run();
    assert_contains(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->message, "no std::exception");

    loop.post_task([] { return fl::error(FLOOP_EIO, "returned"); });
    loop.post_task([] { return fl::outcome<int>(1); });
    loop.run();
    assert_int_equal(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->error, FLOOP_EIO);
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 4);
}

CPP_TEST(the_report_hook_gets_the_exception_itself)
{
    fl::loop own;
    own.on_report([held = witness("first")] { note("never"); });
    own.on_report([&own, held = witness("second")](const floop_report &report) {
        own.on_report(nullptr);
        note("%s", thrown_by([&] { fl::error(*report.reason).rethrow(); }).c_str());
    });
    own.post_task([] { throw level_error("cave"); });
    own.run();
    assert_log("~first level_error:cave ~second");
}

CPP_TEST(a_host_gives_its_frame_clock_and_wake_callback_as_lambdas)
{
    std::atomic<bool> woken{false};
    fl::loop own;
    own.set_frame_clock([] { note("wanted"); });
    own.request_animation_frame(logs("frame"));
    fl::checked(floop_frame_tick(own, -1, 0));
    own.set_frame_clock(nullptr);
    assert_log("wanted frame ~frame");

    own.set_wake_callback([&] { woken = true; });
    own.set_timeout(logs("timer"), 1);
    while (floop_is_alive(own)) {
        if (woken.exchange(false))
            own.dispatch(1ms);
    }
    assert_log("timer ~timer");
}

CPP_TEST(a_sender_carries_a_lambda_from_a_pool_thread)
{
    loop.run_work([sender = fl::sender(loop)] {
        sender.send([text = std::string(100, 'x')] { note("%zu", text.size()); });
        sender.send([] { note("empty"); });
    });
    loop.run();
    assert_log("100 empty");

    const fl::sender closed(loop);
    closed.id().cancel();
    assert_false(closed.send(logs("late")));
    assert_log("~late");
}

CPP_TEST(a_failure_says_what_the_c_call_says)
{
    loop.post_task([&] {
        try {
            loop.run();
        } catch (const std::exception &failure) {
            floop_fail(FLOOP_EIO, "a later failure");
            note("%s", failure.what());
        }
    });
    loop.run();
    assert_log("floop_run: not allowed from inside a callback");
}

/* This fills the table for good, so it comes last. */
CPP_TEST(places_past_the_tables_room_are_named_by_their_file)
{
    static const char file[] = "C:\\game\\level.cpp";
    int exact = 0;
    for (int line = 1; line <= 6000; line++) {
        const std::string name = fl::name::here(file, line).get();
        assert_true(name == here_at("level.cpp", line) || (line > 2000 && name == "level.cpp"));
        exact += name != "level.cpp";
    }
    assert_in_range(exact, 3500, 4200);
}
