/* co_await, in C++20. The ordering cases check its order. */
#include <memory>

#include "kit.hpp"

static fl::promise<int> twice_after(fl::loop_ref loop, double ms, int number)
{
    co_await loop.sleep(ms);
    co_return 2 * number;
}

static fl::promise<> fail_later(floop *loop)
{
    const witness local("local");
    co_await fl::loop_ref(loop).next_frame();
    throw level_error("cave");
}

static fl::promise<std::unique_ptr<std::string>> gather(fl::loop_ref loop)
{
    note("started");
    const int number = co_await twice_after(loop, 10, 21);
    try {
        co_await fail_later(loop);
    } catch (const level_error &failure) {
        note("%s", failure.what());
    }
    const fl::outcome<fl::bytes> missing = co_await fl::read_file(loop, temp_path("x")).settled();
    note("%s", error_name(missing.code()));
    co_return std::make_unique<std::string>(std::to_string(number));
}

CPP_TEST(a_coroutine_starts_at_once_and_awaits_values_and_exceptions)
{
    const auto text = gather(loop);
    assert_log("started");
    assert_text(*loop.run_until(text), "42");
    assert_log("~local cave ENOENT");
}

static fl::promise<int> choose(fl::loop_ref loop, int way)
{
    if (way == 0)
        co_return twice_after(loop, 1, 2);
    if (way == 1)
        co_return fl::error(FLOOP_EIO, "disk");
    co_await fl::promise<>();
    co_return 0;
}

CPP_TEST(it_may_return_a_promise_or_an_error)
{
    assert_int_equal(loop.run_until(choose(loop, 0)), 4);
    assert_throws(loop.run_until(choose(loop, 1)), "EIO");
    assert_throws(loop.run_until(choose(loop, 2)), "EINVAL");
}

CPP_TEST(an_unhandled_exception_is_blamed_on_the_last_await)
{
    const int line = __LINE__;
    const auto failing = [](fl::loop_ref own) -> fl::promise<> {
        co_await own.sleep(1);
        throw level_error("cave");
    };
    failing(loop);
    loop.run();
    assert_text(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->callback,
                here_at("coroutines.cpp", line + 2));
}

namespace {

struct player {
    fl::loop_ref loop;

    fl::promise<double> blink() const
    {
        co_await loop.next_frame();
        co_return loop.current_frame().period;
    }
};

} // namespace

CPP_TEST(with_no_loop_parameter_it_uses_the_threads_only_loop)
{
    const player hero{loop};
    assert_true(loop.run_until(hero.blink()) > 0);
    const fl::loop second;
    assert_throws(hero.blink(), "EINVAL");
}

CPP_TEST(a_lambda_keeps_its_captures_until_its_coroutine_ends)
{
    const fl::loop_ref own = loop;
    const auto waits = [&](const char *name, double ms) {
        return [&own, ms, held = witness(name)]() -> fl::promise<> {
            co_await own.sleep(ms);
            note("%s", held.name());
        };
    };
    own.post_task(waits("task", 10));
    own.queue_microtask(waits("microtask", 20));
    fl::resolved(own).then(waits("reaction", 30));
    own.async(waits("async", 40));
    const fl::event_target target(own);
    target.listen("key", waits("listener", 50), {.once = true});
    target.dispatch_event("key");
    own.run();
    assert_log(
        "task ~task microtask ~microtask reaction ~reaction async ~async listener ~listener");
}

static fl::promise<> nest(fl::loop_ref loop, const char *const *names)
{
    const witness local(*names);
    if (names[1])
        co_await nest(loop, names + 1);
    else
        co_await loop.sleep(1h);
    note("never");
}

CPP_TEST(destroy_ends_the_newest_first_and_before_their_captures)
{
    const auto waiting =
        fl::resolved(loop).then([&, held = witness("captures")]() -> fl::promise<> {
            const witness local("lambda");
            co_await nest(loop, FLOOP_STRINGS("outer", "inner"));
        });
    loop.run_for(0);
    destroy_loop();
    assert_log("~inner ~outer ~lambda ~captures");
    assert_int_equal(waiting.result().code(), FLOOP_ECANCELED);
}

static fl::promise<> yield_in_turn(fl::loop_ref loop)
{
    co_await loop.sleep(0);
    loop.post_task([] { note("visible"); });
    co_await loop.yield();
    note("background");
}

CPP_TEST(a_yield_inherits_the_tasks_priority_across_awaits)
{
    loop.post_task([&] { return yield_in_turn(loop); }, {.priority = FLOOP_PRIORITY_BACKGROUND});
    loop.run();
    assert_log("visible background");
}

static fl::promise<int> count_up(fl::loop_ref loop)
{
    int total = 0;
    for (int i = 0; i < 5000; i++)
        total += co_await twice_after(loop, 0, 1);
    co_return total;
}

CPP_TEST(a_long_loop_of_awaits_stays_flat)
{
    floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 20);
    floop_set_limit(loop, FLOOP_LIMIT_IDS, 20);
    assert_int_equal(loop.run_until(count_up(loop)), 10000);
}

CPP_TEST(async_functions_and_coroutines_end_in_one_order)
{
    const auto middle = [](fl::loop_ref own) -> fl::promise<> {
        const witness local("coroutine");
        co_await own.async([own] {
            const witness innermost("inner");
            own.sleep(1h).await();
        });
    };
    loop.async([&] {
        const witness local("outer");
        middle(loop).await();
    });
    destroy_loop();
    assert_log("~inner ~coroutine ~outer");
}

CPP_TEST(one_that_ends_with_its_loop_is_not_resumed_by_another)
{
    const auto wait_for = [](floop *, fl::promise<> other) -> fl::promise<> {
        const witness local("local");
        co_await other;
        note("never");
    };
    wait_for(fl::loop(), loop.sleep(1));
    loop.run();
    assert_log("~local");
}

CPP_TEST(an_abort_does_not_take_a_running_coroutines_captures)
{
    loop.run_until(fl::write_file(loop, temp_path("f"), "abcd"));
    const auto aborts = [&](const char *name, const fl::abort_controller &scene) {
        return [&, held = witness(name)]() -> fl::promise<> {
            scene.abort();
            co_await loop.sleep(10);
            note("%s", held.name());
        };
    };
    const fl::abort_controller scenes[] = {fl::abort_controller(loop), fl::abort_controller(loop),
                                           fl::abort_controller(loop)};
    fl::read_chunks(loop, temp_path("f"), 2, aborts("chunk", scenes[0]), scenes[0].signal());
    loop.run();
    loop.run_task(aborts("task", scenes[1]), {.signal = scenes[1].signal()});
    loop.run();
    loop.run_work_with_progress([](fl::work work) { work.progress(1); },
                                aborts("progress", scenes[2]));
    loop.run();
    assert_log("chunk ~chunk task ~task progress ~progress");
}
