/* frameloop-fetch on the browser's own, against server.py. The loop is in virtual time. */
#include <string.h>

#include <frameloop/fetch.h>

#include "page.h"

enum {
    LARGE = 5000000
};

static floop_result fetched(floop *loop, const char *url, floop_fetch_options options)
{
    return floop_run_until(floop_fetch(loop, url, &options));
}

static const floop_response *response_of(floop_result result)
{
    assert_string_equal(result.error ? result.message : "", "");
    return result.pointer;
}

static void assert_rejects(floop_result result, int code, const char *words)
{
    assert_string_equal(error_name(result.error), error_name(code));
    assert_contains(result.message, words);
}

static void assert_pattern(const char *bytes, size_t size, size_t offset)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)bytes[i] != (offset + i) % 251)
            fail_msg("byte %zu is wrong", offset + i);
}

static floop_result note_phase(floop *loop, floop_result result, void *data)
{
    note("%s", floop_current_phase(loop) == FLOOP_PHASE_POLL ? "poll" : "elsewhere");
    return result;
}

TEST(a_relative_url_gives_its_response_in_the_poll_phase)
{
    floop_promise *promise = floop_fetch(loop, "/test/text/hello#part", NULL);
    const floop_response *response =
        response_of(floop_run_until(floop_then(promise, note_phase, NULL, NULL)));
    assert_log("poll");
    assert_true(response->ok && response->status == 200 && !response->redirected);
    assert_string_equal(response->body, "hello");
    assert_string_equal(strrchr(response->url, '/'), "/hello");
    assert_contains(response->url, "http://127.0.0.1:");
    assert_string_equal(floop_response_header(response, "Content-Length"), "5");
}

TEST(any_status_fulfils_and_a_redirect_is_followed)
{
    assert_false(response_of(fetched(loop, "/test/status/404", (floop_fetch_options){0}))->ok);
    assert_int_equal(
        response_of(floop_run_until(floop_fetch(loop, "/test/status/204", NULL)))->size, 0);
    const floop_response *moved =
        response_of(floop_run_until(floop_fetch(loop, "/test/redirect", NULL)));
    assert_true(moved->redirected);
    assert_contains(moved->url, "/text/moved");
}

TEST(the_method_headers_and_body_arrive_byte_for_byte)
{
    const floop_fetch_options options = {.method = "put",
                                         .headers = FLOOP_HEADERS("X-Echo: caf\xc3\xa9: \"x\""),
                                         .body = "a\0\xff",
                                         .body_size = 3};
    const floop_response *response = response_of(fetched(loop, "/test/echo", options));
    assert_string_equal(floop_response_header(response, "X-Method"), "PUT");
    assert_string_equal(floop_response_header(response, "X-Echo"), "caf\xc3\xa9: \"x\"");
    assert_int_equal(response->size, 3);
    assert_memory_equal(response->body, "a\0\xff", 4);
}

static void keep_counts(floop *loop, const floop_fetch_progress *progress, void *last)
{
    *(floop_fetch_progress *)last = *progress;
}

TEST(a_large_body_arrives_whole_with_progress_compressed_or_not)
{
    floop_fetch_progress last = {0};
    const floop_fetch_options options = {.progress = keep_counts, .data = &last};
    for (int is_compressed = 0; is_compressed < 2; is_compressed++) {
        const floop_response *response = response_of(
            fetched(loop, is_compressed ? "/test/gzip/5000000" : "/test/pattern/5000000", options));
        assert_int_equal(response->size, LARGE);
        assert_pattern(response->body, LARGE, 0);
        assert_int_equal(last.received, LARGE);
        assert_int_equal(last.to_receive, is_compressed ? 0 : LARGE);
    }
}

TEST(max_size_counts_the_body_as_sent_and_as_decompressed)
{
    const floop_fetch_options options = {.max_size = 100000};
    assert_rejects(fetched(loop, "/test/pattern/100001", options), FLOOP_ELIMIT, "max_size");
    assert_rejects(fetched(loop, "/test/gzip/100001", options), FLOOP_ELIMIT, "max_size");
    assert_int_equal(response_of(fetched(loop, "/test/gzip/100000", options))->size, 100000);
}

static void abort_on_progress(floop *loop, const floop_fetch_progress *progress, void *controller)
{
    floop_abort(controller);
}

static void assert_server_saw_a_hang_up(floop *loop)
{
    assert_string_equal(
        response_of(floop_run_until(floop_fetch(loop, "/test/hung-up", NULL)))->body, "yes");
}

TEST(an_abort_rejects_and_closes_the_connection)
{
    floop_controller *controller = floop_controller_create(loop);
    const floop_fetch_options options = {.signal = floop_controller_signal(controller),
                                         .progress = abort_on_progress,
                                         .data = controller};
    assert_int_equal(fetched(loop, "/test/stall", options).error, FLOOP_EABORTED);
    floop_controller_release(controller);
    assert_server_saw_a_hang_up(loop);
}

TEST(destroying_the_loop_closes_the_connection)
{
    response_of(floop_run_until(floop_fetch_stream(loop, "/test/stall", NULL)));
    assert_server_saw_a_hang_up(use_loop(NULL));
}

TEST(failures_name_the_url_and_what_is_known_of_the_cause)
{
    const floop_fetch_options plain = {0};
    assert_rejects(fetched(loop, "/test/nothing", plain), FLOOP_EIO, "/test/nothing: ");
    assert_rejects(fetched(loop, "/test/cut", plain), FLOOP_ECONNRESET, "cut short");
    assert_rejects(fetched(loop, "http://[", plain), FLOOP_EINVAL, "not a URL");
    assert_rejects(fetched(loop, "/a\nb", plain), FLOOP_EINVAL, "line break");
    assert_rejects(fetched(loop, "data:,x", plain), FLOOP_EPROTONOSUPPORT, "only http");
    const floop_result login = fetched(loop, "http://me:secret@127.0.0.1/", plain);
    assert_rejects(login, FLOOP_ENOTSUP, "Authorization");
    assert_null(strstr(login.message, "secret"));
}

TEST(options_that_a_page_cannot_honour_are_refused)
{
    const struct {
        floop_fetch_options options;
        const char *words;
    } cases[] = {
        {{.ca_file = "roots.pem"}, "ca_file"},
        {{.proxy = "http://127.0.0.1:1"}, "proxy"},
        {{.redirect = FLOOP_REDIRECT_MANUAL}, "redirect"},
        {{.headers = FLOOP_HEADERS("Accept: */*", "Cookie: a=b")}, "header Cookie"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_rejects(fetched(loop, "/test/text/x", cases[i].options), FLOOP_ENOTSUP,
                       cases[i].words);
}

TEST(a_stream_that_is_not_read_takes_no_more_and_then_gives_it_all)
{
    floop_fetch_progress last = {0};
    loop = use_loop(NULL);
    const floop_fetch_options options = {.progress = keep_counts, .data = &last};
    const floop_id stream =
        response_of(floop_run_until(floop_fetch_stream(loop, "/test/pattern/20000000", &options)))
            ->stream;
    assert_ok(floop_run_until(floop_sleep(loop, 300, NULL)).error);
    assert_in_range(last.received, 0, 10000000);
    size_t total = 0;
    for (floop_result chunk; (chunk = floop_run_until(floop_stream_read(loop, stream, NULL))).size;
         total += chunk.size)
        assert_pattern(chunk.bytes, chunk.size, total);
    assert_int_equal(total, 20000000);
}

TEST(a_download_goes_to_the_file_system)
{
    const char *path = temp_path("level");
    response_of(floop_run_until(floop_download(loop, "/test/pattern/5000000", path, NULL)));
    const floop_result file = floop_run_until(floop_read_file(loop, path, NULL));
    assert_int_equal(file.size, LARGE);
    assert_pattern(file.bytes, LARGE, 0);
}

static floop_result count_response(floop *loop, floop_result result, void *count)
{
    *(int *)count += result.error == 0;
    return floop_nothing();
}

TEST(fetches_wait_their_turn_and_are_refused_past_the_limit)
{
    int count = 0;
    for (int i = 0; i < 100; i++)
        floop_then(floop_fetch(loop, "/test/text/x", NULL), count_response, NULL, &count);
    assert_ok(floop_run(loop));
    assert_int_equal(count, 100);

    for (int i = 0; i < 10000; i++)
        floop_fetch(loop, "/test/text/x", NULL);
    assert_rejects(fetched(loop, "/test/text/x", (floop_fetch_options){0}), FLOOP_ELIMIT, "10000");
}

TEST(destroying_the_loop_sends_none_of_the_fetches_that_wait)
{
    loop = use_loop(NULL);
    for (int i = 0; i < 100; i++)
        floop_fetch(loop, "/test/text/x", NULL);
    in_page("sent = 0, realFetch = fetch, fetch = (...given) => (sent++, realFetch(...given)), 0");
    destroy_loop();
    assert_int_equal(in_page("fetch = realFetch, sent"), 0);
}
