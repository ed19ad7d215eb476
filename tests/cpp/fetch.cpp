/* <frameloop/fetch.hpp>, and the C add-on from C++. */
#include <frameloop/fetch.hpp>

#include "kit.hpp"

/* From tests/fetch/fetching.h, which is not C++. */
extern "C" const char *local(const char *path);

CPP_TEST(a_fetch_gives_its_response_and_progress)
{
    fl::fetch_options options;
    options.headers = {"X-Level: " + std::to_string(3)};
    uint64_t received = 0;
    assert_contains(loop.run_until(fl::fetch(loop, local("/echo"), options))->body, "X-Level: 3");
    const fl::response large =
        loop.run_until(fl::fetch(loop, local("/bytes/100000"), {},
                                 [&, held = witness("progress")](const floop_fetch_progress &now) {
                                     received = now.received;
                                 }));
    assert_true(large->size == 100000 && received == 100000);
    assert_log("~progress");
    assert_throws(loop.run_until(fl::fetch(loop, "no url", {}, logs("refused"))), "EINVAL");
    assert_log("~refused");
}

CPP_TEST(a_body_streams_and_downloads)
{
    const fl::response head = loop.run_until(fl::fetch_stream(loop, local("/hello")));
    assert_text(*loop.run_until(fl::stream(loop, head->stream).read_line()), "hello");
    assert_int_equal(loop.run_until(fl::download(loop, local("/hello"), temp_path("f")))->size, 5);
}

CPP_TEST(constant_headers_outlast_their_statement)
{
    floop_fetch_options options{};
    options.headers = FLOOP_HEADERS("X-Level: 4", "X-Lives: 2");
    const fl::promise<fl::response> echo(floop_fetch(loop, local("/echo"), &options));
    assert_contains(loop.run_until(echo)->body, "X-Lives: 2");
}

CPP_TEST(options_are_designated_in_the_call)
{
    const fl::response echo = loop.run_until(fl::fetch(loop, local("/echo"),
                                                       {.method = "PUT",
                                                        .headers = {"A: b"},
                                                        .body = std::string("level ") + "three",
                                                        .timeout = 1min,
                                                        .proxy = ""}));
    for (const char *part : {"PUT", "A: b", "level three"})
        assert_contains(echo->body, part);
    assert_throws(loop.run_until(fl::fetch(loop, local("/hello"), {.max_size = 1})), "ELIMIT");
    const fl::abort_controller scene(loop);
    const auto left =
        fl::fetch(loop, local("/hello"), {.signal = fl::abort_signal::any(loop, {scene.signal()})});
    scene.abort();
    assert_throws(loop.run_until(left), "EABORTED");
}

CPP_TEST(a_loop_is_destroyed_after_an_exception_from_a_c_progress_function)
{
    for (const char *path : {"/hello", "/bytes/3000000"}) {
        loop = use_loop(nullptr);
        floop_fetch_options options{};
        options.progress = [](floop *, const floop_fetch_progress *, void *) {
            throw level_error("cave");
        };
        options.data = label("data");
        options.release = log_release;
        floop_fetch(loop, local(path), &options);
        assert_throws(floop_run(loop), "level_error:cave");
        destroy_loop();
        assert_log("~data");
    }
}
