/* Typed promises, exceptions as rejections, and async functions. */
#include <cstdint>
#include <map>
#include <memory>

#include "kit.hpp"

template <class T> static T round_trip(fl::loop_ref loop, T item)
{
    return loop.run_until(fl::resolved(loop, std::move(item)));
}

CPP_TEST(values_of_each_kind_come_back_unchanged)
{
    enum class mode : std::uint8_t {
        EASY,
        HARD
    };
    int target = 0;
    assert_true(round_trip(loop, -7) == -7);
    assert_true(round_trip(loop, 0.25F) == 0.25F);
    assert_true(round_trip(loop, true));
    assert_true(round_trip(loop, mode::HARD) == mode::HARD);
    assert_true(round_trip(loop, UINT64_MAX) == UINT64_MAX);
    assert_true(round_trip(loop, INT64_MIN + 1) == INT64_MIN + 1);
    assert_true(round_trip(loop, &target) == &target);
    assert_true(round_trip(loop, std::string("a\0b", 3)) == std::string("a\0b", 3));
    assert_true(round_trip(loop, std::string()).empty());
    assert_true(round_trip(loop, fl::bytes("kept")).view() == "kept");
    assert_true(round_trip(loop, std::optional<int>(0)) == 0);
    assert_false(round_trip(loop, std::optional<int>()));
    const std::optional<std::optional<int>> some_none(std::in_place);
    assert_true(round_trip(loop, some_none) == some_none);
    assert_true((round_trip(loop, std::vector<int>{1, 2}) == std::vector<int>{1, 2}));
    assert_true(round_trip(loop, std::tuple(1, std::string("x"))) ==
                std::tuple(1, std::string("x")));
    assert_true(*round_trip(loop, std::make_unique<int>(5)) == 5);
    std::map<int, std::vector<std::unique_ptr<int>>> nested;
    nested[1].push_back(std::make_unique<int>(6));
    assert_true(*round_trip(loop, std::move(nested))[1][0] == 6);
}

CPP_TEST(c_and_cpp_read_each_others_values)
{
    assert_result(floop_promise_result(fl::resolved(loop, 7).get()), "=7");
    assert_result(floop_promise_result(fl::resolved(loop, "text").get()), "=text");
    const auto from_c = [&](floop_result result) { return floop_resolved(loop, result); };
    assert_text(loop.run_until(fl::promise<std::string>(from_c(floop_text("hi")))), "hi");
    assert_throws(loop.run_until(fl::promise<int>(from_c(floop_text("hi")))), "EINVAL");
    assert_throws(loop.run_until(fl::promise<std::uint8_t>(from_c(floop_number(256)))), "EINVAL");
    assert_throws(loop.run_until(fl::promise<int>(from_c(floop_error(FLOOP_EIO, "disk")))), "EIO");
    assert_throws(fl::promise<>(floop_sleep(nullptr, 1, nullptr)), "EINVAL");
}

CPP_TEST(each_reaction_gives_the_next_promise_its_type)
{
    const fl::promise<std::string> text =
        fl::resolved(loop, 20)
            .then([](int number) { return number + 0.5; })
            .then([&](double half) { return loop.sleep(10).then([half] { return half * 2; }); })
            .then([](double whole) { return std::make_unique<int>(whole); })
            .then([](std::unique_ptr<int> owned) { return std::to_string(*owned); })
            .finally([&] { return loop.sleep(10); });
    assert_true(text.is_pending());
    assert_text(loop.run_until(text), "41");
    assert_text(text.result().value(), "41");
    assert_ms(loop.now(), 20);
}

CPP_TEST(each_reaction_sees_the_whole_value)
{
    const auto list = fl::resolved(loop, std::map<int, int>{{1, 2}});
    for (int i = 0; i < 2; i++)
        list.then([](std::map<int, int> copy) { note("%d", std::exchange(copy[1], 0)); });
    list.then([] { note("ignored"); });
    loop.run();
    assert_log("2 2 ignored");
}

CPP_TEST(an_exception_rejects_and_is_thrown_again_as_itself)
{
    const auto failed = fl::resolved(loop)
                            .then([]() -> int { throw level_error("cave"); })
                            .then([](int) { return note("skipped"), 1; })
                            .finally(logs("finally"));
    assert_throws(loop.run_until(failed), "level_error:cave");
    assert_log("finally ~finally");
    assert_int_equal(failed.result().code(), FLOOP_EREJECTED);
    assert_text(failed.result().error().what(), "cave");

    const auto mended =
        failed.catch_error([](const fl::error &why) { return why.exception() ? 2.0 : 3.0; });
    static_assert(std::is_same_v<decltype(mended), const fl::promise<int>>);
    assert_int_equal(loop.run_until(mended), 2);
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

CPP_TEST(a_frameloop_error_keeps_its_code)
{
    const auto thrown = fl::resolved(loop).then([] { throw fl::error(FLOOP_ENOENT, "100% gone"); });
    assert_throws(loop.run_until(thrown), "ENOENT");
    assert_text(thrown.result().error().what(), "100% gone");

    const auto returned = fl::resolved(loop, 1).then([](int number) -> fl::outcome<int> {
        if (number > 0)
            return fl::error(FLOOP_EIO, "no");
        return number;
    });
    const auto both = returned.then([](int) { return "value"; },
                                    [](const fl::error &why) { return error_name(why.code()); });
    assert_text(loop.run_until(both), "EIO");
}

CPP_TEST(an_unhandled_rejection_names_the_reaction)
{
    const int line = __LINE__;
    loop.sleep(1).then([] { throw level_error("cave"); }).then([] {});
    loop.run();
    assert_text(last_report(FLOOP_REPORT_UNHANDLED_REJECTION)->callback,
                here_at("promises.cpp", line + 1));
}

CPP_TEST(a_reaction_is_destroyed_whether_or_not_it_runs)
{
    fl::rejected(loop, fl::error(FLOOP_EABORTED, "no")).then(logs("skipped"));
    fl::resolver<>(loop).promise().then(logs("hopeless"));
    const fl::resolver<> never(loop);
    never.promise().then(logs("pending"));
    loop.run();
    destroy_loop();
    assert_log("~hopeless ~skipped ~pending");
    never.resolve();
    assert_int_equal(never.promise().result().code(), FLOOP_ECANCELED);
    assert_throws(never.promise().then(logs("late")), "ECANCELED");
    assert_throws(fl::promise<>().then([] {}), "EINVAL");
}

CPP_TEST(a_resolver_settles_once)
{
    const fl::resolver<std::string> first(loop);
    const fl::resolver<std::string> follower(loop);
    follower.resolve(first.promise());
    first.resolve("one");
    first.reject(fl::error(FLOOP_EIO, "late"));
    assert_text(loop.run_until(follower.promise()), "one");

    const fl::resolver<int> failing(loop);
    failing.reject(fl::error(std::make_exception_ptr(level_error("cave"))));
    assert_throws(loop.run_until(failing.promise()), "level_error:cave");
    assert_throws(loop.run_until(fl::resolver<>(loop).promise()), "EPENDING");
    assert_throws(fl::loop().run_until(first.promise()), "EINVAL");
}

CPP_TEST(combinators_keep_the_types)
{
    const auto after = [&](double ms, int number) {
        return loop.sleep(ms).then([number] { return number; });
    };
    const auto failure = [&] { return fl::rejected<int>(loop, fl::error(FLOOP_EIO, "disk")); };

    const auto [number, nothing, owned] = loop.run_until(
        fl::all(loop, after(5, 1), loop.sleep(1), fl::resolved(loop, std::make_unique<int>(2))));
    assert_true(number == 1 && *owned == 2);
    assert_true((loop.run_until(fl::all(loop, std::vector{after(9, 1), after(5, 2)})) ==
                 std::vector{1, 2}));
    loop.run_until(fl::all(loop, std::vector{loop.sleep(1)}));
    assert_int_equal(loop.run_until(fl::race(loop, after(20, 1), after(10, 2))), 2);
    assert_int_equal(loop.run_until(fl::race(loop, loop.sleep(20), after(10, 2))).as<int>(), 2);
    assert_int_equal(loop.run_until(fl::any(loop, failure(), after(10, 3))), 3);

    const auto outcomes =
        loop.run_until(fl::all_settled(loop, std::vector{failure(), after(1, 4)}));
    assert_true(outcomes[0].code() == FLOOP_EIO && outcomes[1].value() == 4);
    const auto none = fl::any(loop, std::vector{failure(), failure()});
    assert_throws(loop.run_until(none), "EAGGREGATE");
    assert_text(none.result().error().carried<std::vector<fl::error>>().at(1).what(), "disk");
}

CPP_TEST(an_async_function_awaits_values_and_catches_rejections)
{
    const auto total = loop.async([&, held = witness("captures")] {
        const int first = loop.sleep(10).then([] { return 1; }).await();
        const auto failing = loop.async([&] {
            loop.next_frame().await();
            throw level_error("cave");
        });
        note("%s", thrown_by([&] { failing.await(); }).c_str());
        note("%d", failing.settled().await().ok());
        return first + loop.run_task([] { return 2; }).await();
    });
    assert_int_equal(loop.run_until(total), 3);
    assert_log("level_error:cave 0 ~captures");
    assert_throws(loop.sleep(1).await(), "EAWAIT");
}

CPP_TEST(destroy_unwinds_an_async_function)
{
    loop.async([&, held = witness("captures")] {
        const witness local("local");
        loop.sleep(1000).await();
        note("never");
    });
    destroy_loop();
    assert_log("~local ~captures");
}

CPP_TEST(an_async_function_holds_only_what_its_handles_do)
{
    floop_set_limit(loop, FLOOP_LIMIT_PROMISES, 20);
    loop.run_until(loop.async([&] {
        for (int i = 0; i < 100; i++) {
            const auto shared = std::make_shared<int>(i);
            fl::all(loop, fl::resolved(loop, shared),
                    loop.sleep(1, fl::abort_signal::timeout(loop, 50)))
                .await();
            assert_int_equal(shared.use_count(), 1);
        }
    }));
}

CPP_TEST(work_gives_its_value_its_progress_or_its_exception)
{
    const auto made = loop.run_work_with_progress(
        [](fl::work work) {
            work.progress(0.5);
            return std::vector<int>(3, work.aborted());
        },
        [](double amount) { note("%g", amount); });
    assert_true(loop.run_until(made) == std::vector<int>(3, 0));
    assert_log("0.5");
    assert_throws(loop.run_until(loop.run_work([] { throw level_error("cave"); })),
                  "level_error:cave");
}

namespace {

/* A JSON library's value holds values of its own type. */
struct document {
    using value_type = document;
    using allocator_type = std::allocator<document>;
    int number;

    int twice() const { return 2 * number; }
};

/* The header's own calls must not find these. */
template <class T> T *checked(T *) = delete;
template <class Fn, class... Args> void call(Fn &, Args &&...) = delete;

} // namespace

CPP_TEST(a_reaction_takes_its_value_in_any_way_and_looking_copies_nothing)
{
    assert_int_equal(loop.run_until(fl::resolved(loop, document{4}).then(&document::twice)), 8);
    assert_int_equal(
        loop.run_until(fl::resolved(loop, "abc").then([](auto &text) { return text.size(); })), 3);

    std::vector<std::unique_ptr<int>> owned(1);
    const auto *where = owned.data();
    const auto list = fl::resolved(loop, std::move(owned));
    for (int i = 0; i < 2; i++)
        list.then([&](const std::vector<std::unique_ptr<int>> &seen) {
            note("%d", seen.data() == where);
        });
    loop.run();
    assert_log("1 1");
}

CPP_TEST(a_value_is_not_taken_for_one_of_another_type)
{
    const fl::promise<fl::value> any = fl::resolved(loop, document{1});
    assert_int_equal(any.result().value().as<document>().number, 1);
    assert_throws((any.result().value().as<std::pair<short, short>>()), "EINVAL");
    int plain = 0;
    assert_throws(fl::value(floop_pointer(&plain, nullptr)).as<document>(), "EINVAL");

    char buffer[] = "text";
    const fl::promise<std::string> copied = fl::resolved(loop, buffer);
    buffer[0] = 'n';
    assert_text(copied.result().value(), "text");
}

CPP_TEST(a_handler_that_gives_another_error_keeps_the_promises_type)
{
    const fl::promise<int> failed =
        fl::rejected<int>(loop, fl::error(FLOOP_EIO, "disk")).catch_error([] {
            return fl::error(FLOOP_ENOENT, "no level");
        });
    assert_throws(loop.run_until(failed), "ENOENT");
}
