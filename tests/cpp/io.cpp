/* Files, sockets and children through the C++ header. */
#include <csignal>
#include <filesystem>
#include <unistd.h>

#include "kit.hpp"

CPP_TEST(files_are_written_listed_read_and_removed)
{
    const std::filesystem::path folder = std::filesystem::u8path(temp_path("saves"));
    loop.run_until(loop.async([&] {
        fl::make_directory(loop, folder).await();
        fl::write_file(loop, folder / "a", "one").await();
        fl::append_file(loop, folder / "a", std::string("\ntwo")).await();
        fl::copy(loop, folder / "a", folder / "b").await();
        fl::rename(loop, folder / "b", folder / "c").await();
        fl::remove(loop, folder / "a").await();
        const fl::stream file = fl::open_file_stream(loop, folder / "d").await();
        file.write("three");
        file.finish().await();
        for (const std::string &name : fl::list_directory(loop, folder).await())
            note("%s:%d", name.c_str(),
                 static_cast<int>(fl::file_info(loop, folder / name).await()->size));
        assert_text(fl::read_file(loop, folder / "c").await(), "one\ntwo");
        assert_throws(fl::read_file(loop, folder / "a").await(), "ENOENT");
    }));
    assert_log("c:7 d:5");
}

CPP_TEST(shared_bytes_are_written_from_where_they_lie)
{
    std::vector<std::uint16_t> items(5000, 0x6161);
    const void *place = items.data();
    const fl::shared_bytes taken(std::move(items));
    assert_ptr_equal(taken.view().data(), place);
    loop.run_until(fl::write_file(loop, temp_path("a"), taken));
    const fl::bytes contents = loop.run_until(fl::read_file(loop, temp_path("a")));
    const auto info = loop.run_until(fl::file_info(loop, temp_path("a")));

    const fl::stream file = loop.run_until(fl::open_file_stream(loop, temp_path("b")));
    file.write(fl::shared_bytes(contents));
    file.write(fl::shared_bytes(std::string("b")));
    file.write(fl::shared_bytes("c", info));
    loop.run_until(file.finish());
    assert_true(loop.run_until(fl::read_file(loop, temp_path("b"))).view() ==
                std::string(10000, 'a') + "bc");
}

CPP_TEST(a_chunk_may_wait_or_throw)
{
    loop.run_until(fl::write_file(loop, temp_path("f"), "abcde"));
    const auto slowly = [&](const floop_chunk &chunk) {
        note("%.*s", static_cast<int>(chunk.size), chunk.bytes);
        return loop.sleep(10);
    };
    assert_int_equal(loop.run_until(fl::read_chunks(loop, temp_path("f"), 2, slowly)), 5);
    assert_log("ab cd e");
    assert_ms(loop.now(), 30);
    const auto failing =
        fl::read_chunks(loop, temp_path("f"), 2, [] { throw level_error("cave"); });
    assert_throws(loop.run_until(failing), "level_error:cave");
}

CPP_TEST(a_watch_tells_of_a_change_until_its_scope_ends)
{
    loop = use_loop(nullptr);
    fl::watch_tree_options options;
    options.skip = {"*.o"};
    options.quiet = 1ms;
    {
        const fl::scoped watch = fl::watch_tree(loop, temp_path(""), options);
        loop.run_until(watch->next_event("ready"));
        fl::write_file(loop, temp_path("a.o"), "");
        fl::write_file(loop, temp_path("a.c"), "");
        assert_string_equal(
            loop.run_until(watch->next_event<fl::held<floop_change>>("change"))->relative, "a.c");
        assert_throws(watch->on("chnage", [] {}), "EINVAL");
    }
    loop.run();
    assert_throws(fl::watch_tree(loop, temp_path("missing")), "ENOENT");
}

CPP_TEST(a_server_echoes_lines)
{
    const fl::scoped server = fl::tcp_listen(loop, "127.0.0.1", 0);
    server->on<fl::stream>("connection", [](fl::stream socket) {
        socket.on<std::string>("line",
                               [socket](const std::string &line) { socket.write(line + "!\n"); });
    });
    loop.run_until(loop.async([&] {
        const int port = fl::local_address(server.get()).port;
        const fl::stream socket = fl::tcp_connect(loop, "127.0.0.1", port).await();
        assert_int_equal(fl::peer_address(socket).port, port);
        socket.write("one\n\ntwo\n");
        socket.end();
        while (const auto line = socket.read_line().await())
            note("%s", line->c_str());
    }));
    assert_log("one! ! two!");
}

CPP_TEST(a_datagram_arrives)
{
    const fl::scoped socket = fl::udp_bind(loop, "127.0.0.1", 0);
    fl::udp_send(socket.get(), "127.0.0.1", fl::local_address(socket.get()).port, "ping");
    assert_text(loop.run_until(socket->next_event<fl::bytes>("message")), "ping");
}

CPP_TEST(a_program_that_cannot_start_throws_and_is_not_reported)
{
    assert_throws(fl::spawn(loop, {temp_path("missing")}), "ENOENT");
    loop.run();
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

/* These need a shell, and a signal that `raise` can send. */
#ifndef _WIN32
CPP_TEST(a_child_is_fed_read_and_killed)
{
    const std::string word = "two words";
    const auto ended =
        loop.run_until(fl::run_command(loop, {"sh", "-c", "echo \"$0\"; exit 3", word}));
    assert_true(ended->code == 3 && ended->output == word + "\n");

    fl::process_options options;
    options.input = options.output = FLOOP_STDIO_PIPE;
    const fl::child cat = fl::spawn(loop, std::vector<std::string>{"cat"}, options);
    assert_false(cat.errors);
    cat.input.write("hello");
    assert_text(loop.run_until(cat.output.read()), "hello");
    assert_true(cat.kill(SIGTERM));
    assert_int_equal(loop.run_until(cat.exit)->signal_number, SIGTERM);
    assert_false(cat.kill(SIGTERM));
}

CPP_TEST(a_descriptor_is_opened_and_copied_to_a_file)
{
    std::array<int, 2> ends{};
    assert_int_equal(pipe(ends.data()), 0);
    const fl::stream from = fl::stream::open(loop, ends[0]);
    const fl::stream to = fl::stream::open(loop, ends[1]);
    const fl::stream file = loop.run_until(fl::open_file_stream(loop, temp_path("f")));
    to.write("piped");
    to.end();
    assert_int_equal(loop.run_until(from.copy(file)), 5);
}

CPP_TEST(an_os_signal_is_heard)
{
    const fl::resolver<int> heard(loop);
    loop.on_os_signal(SIGUSR1, [&](int number) { heard.resolve(number); }).keep_alive(true);
    std::raise(SIGUSR1);
    assert_int_equal(loop.run_until(heard.promise()), SIGUSR1);
}
#endif
