/* The options structs. Each is written with designators and with fields left out, which must give
 * no warning. fetch.cpp and glib.cpp have the add-ons'. */
#include <filesystem>

#include "kit.hpp"

CPP_TEST(a_loop_and_its_display_take_options)
{
    fl::loop own({.clamp = FLOOP_CLAMP_NONE, .virtual_time = true, .long_task = 1h});
    own.run_until(own.sleep(1ms));
    assert_ms(own.now(), 1);

    int presents = 0;
    const fl::display screen(own, [&] { return ++presents > 0; }, {.hidden = true});
    const auto frame = own.next_frame();
    own.run_for(1s);
    assert_int_equal(presents, 0);
    screen.update({.hz = 50});
    own.run_until(frame);
    assert_int_equal(presents, 1);
    assert_throws(fl::loop({.frame_hz = -1}), "EINVAL");
}

CPP_TEST(tasks_listeners_and_signals_take_options)
{
    const auto idle = fl::abort_signal::any(loop, {}, {.priority = FLOOP_PRIORITY_BACKGROUND});
    assert_int_equal(fl::abort_signal::any(loop, {}, {.priority_source = idle}).priority(),
                     FLOOP_PRIORITY_BACKGROUND);
    const fl::event_target world(loop);
    world.listen("blast", [] { note("blast"); }, {.once = true});
    world.dispatch_event("blast");
    world.dispatch_event("blast");
    loop.run_until(loop.run_task([] {}, {.delay = 1s}));
    assert_ms(loop.now(), 1000);
    assert_log("blast");
}

CPP_TEST(the_file_calls_take_options)
{
    const std::string top = temp_path("a");
    const std::string file = top + "/b/log";
    const std::string twin = temp_path("twin");
    loop.run_until(fl::make_directory(loop, top + "/b", {.recursive = true}));
    loop.run_until(fl::write_file(loop, file, "one"));
    const fl::stream log =
        loop.run_until(fl::open_file_stream(loop, file, {.mode = FLOOP_WRITE_APPEND}));
    log.write("two");
    loop.run_until(log.finish());
    loop.run_until(fl::copy(loop, top, twin, {.recursive = true}));
    assert_text(loop.run_until(fl::read_file(loop, twin + "/b/log")), "onetwo");
    assert_throws(loop.run_until(fl::rename(loop, file, twin + "/b/log", {.never_replace = true})),
                  "EEXIST");
    loop.run_until(fl::remove(loop, top, {.recursive = true}));
    loop.run_until(fl::remove(loop, top, {.ignore_missing = true}));
    assert_true(fl::watch_tree(loop, top, {.quiet = 1s, .may_be_missing = true}).cancel());
    assert_throws(fl::watch_tree(loop, twin, {.skip = {"*.o", "**"}}), "EINVAL");
}

CPP_TEST(sockets_take_options)
{
    assert_throws(fl::tcp_listen(loop, "127.0.0.1", 0, {.backlog = -1}), "EINVAL");
    assert_throws(fl::ipc_listen(loop, temp_path("s"), {.backlog = -1}), "EINVAL");
    const fl::scoped first = fl::udp_bind(loop, "127.0.0.1", 0, {.reuse_address = true});
    const int port = fl::local_address(first.get()).port;
    const fl::scoped second = fl::udp_bind(loop, "127.0.0.1", port, {.reuse_address = true});
    assert_int_equal(fl::local_address(second.get()).port, port);
}

CPP_TEST(optional_text_keeps_any_text_and_tells_empty_from_unset)
{
    const char *none = nullptr;
    assert_null(fl::optional_text().get());
    assert_null(fl::optional_text(none).get());
    assert_text(fl::optional_text("").get(), "");
    assert_text(fl::optional_text(std::string_view("abc", 2)).get(), "ab");
    assert_text(fl::optional_text(std::filesystem::path(u8"données")).get(), "données");
    assert_int_equal(fl::optional_text(fl::bytes(std::string_view("a\0b", 3))).size(), 3);

    std::string large(1000, 'a');
    const void *place = large.data();
    assert_ptr_equal(fl::optional_text(std::move(large)).get(), place);
}

static fl::promise<fl::process_options> pass_through(fl::loop_ref loop, fl::process_options options)
{
    co_await loop.yield();
    co_return options;
}

static fl::promise<> write_options_inside_co_await(fl::loop_ref loop, fl::abort_signal signal)
{
    const std::vector<std::string> changes{"A=b"};
    for (int i = 0; i < 3; i++) {
        co_await loop.run_task([] {}, {.signal = signal});
        const fl::process_options kept = co_await pass_through(
            loop, {.directory = "saves", .environment = changes, .signal = signal});
        note("%s,%s", kept.directory.get(), *kept.environment.get());
    }
}

/* GCC 12 destroys each member of such a struct twice. */
CPP_TEST(options_may_be_written_inside_co_await)
{
    const fl::abort_signal signal = fl::abort_signal::timeout(loop, 1s);
    loop.run_until(write_options_inside_co_await(loop, signal));
    assert_log("saves,A=b saves,A=b saves,A=b");
    assert_throws(loop.run_until(loop.sleep(1min, signal)), "ETIMEDOUT");
}

/* These need a shell. */
#ifndef _WIN32
CPP_TEST(options_keep_the_temporaries_that_they_were_given)
{
    loop = use_loop(nullptr);
    fl::process_options options;
    options.directory = std::filesystem::path("/");
    options.environment = {"LEVEL=" + std::to_string(3)};
    options.input_bytes = std::string(100, 'x');
    assert_text(
        loop.run_until(fl::run_command(loop, {"sh", "-c", "pwd; echo $LEVEL; cat"}, options))
            ->output,
        "/\n3\n" + std::string(100, 'x'));
    options.signal = fl::abort_signal::timeout(loop, 1ms);
    assert_throws(loop.run_until(fl::run_command(loop, {"sleep", "100"}, options)), "ETIMEDOUT");
}

CPP_TEST(a_child_takes_a_temporary_signal)
{
    loop = use_loop(nullptr);
    const fl::child sleeper = fl::spawn(
        loop, {"sleep", "100"}, {.signal = fl::abort_signal::timeout(loop, 1ms), .grace = 1s});
    assert_throws(loop.run_until(sleeper.exit), "ETIMEDOUT");
}
#endif
