/* Answers that are odd, and what a browser makes of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fetching.h"

static struct script server;

#define OK "HTTP/1.1 200 OK\r\n"
#define MOVED "HTTP/1.1 302 Found\r\nLocation: /end\r\n"

static void assert_gives(floop *loop, const struct step *steps, const char *body)
{
    script_start(&server, NULL, steps);
    assert_string_equal(get(loop, server.url, OPTIONS(.max_size = 100))->body, body);
    script_stop(&server);
}

static void assert_ends_in(floop *loop, const struct step *steps, int code, const char *words)
{
    script_start(&server, NULL, steps);
    assert_rejects(floop_fetch(loop, server.url, OPTIONS(.max_size = 100)), code, words);
    script_stop(&server);
}

TEST(redirect_is_followed_whatever_becomes_of_its_body)
{
    const struct step redirects[] = {
        {.answer = MOVED "Content-Encoding: gzip\r\nContent-Length: 5\r\n\r\nplain"},
        {.answer = MOVED "Content-Length: 50\r\n\r\nshort", .closes = true},
        {.answer = MOVED "Content-Length: 5000\r\n\r\n"},
        {.answer = MOVED "Transfer-Encoding: chunked\r\n\r\nno chunk\r\n"},
        {.answer = MOVED "\r\n"},
        {.answer = MOVED "location: /end\r\n\r\n"},
        {.answer = "HTTP/1.1 103 Early Hints\r\nLocation: /not\r\n\r\n" MOVED "\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(redirects); i++) {
        assert_gives(loop, STEPS(redirects[i], {ANSWER_OK}), "ok");
        assert_contains(server.requests[1], "GET /end ");
    }
}

TEST(redirect_whose_headers_are_cut_short_is_not_followed)
{
    assert_ends_in(loop, STEPS({.answer = MOVED, .closes = true}, {ANSWER_OK}), -ECONNRESET,
                   "short");
}

TEST(headers_that_disagree_are_refused)
{
    assert_ends_in(loop, STEPS({.answer = MOVED "Location: /other\r\n\r\n"}), -EPROTO, "Location");
    assert_ends_in(loop, STEPS({.answer = OK "Content-Length: 3\r\nContent-Length: 2\r\n\r\nabc"}),
                   -EPROTO, "Content-Length");
    assert_gives(loop, STEPS({.answer = OK "Content-Length: 2\r\nContent-Length: 2\r\n\r\nab"}),
                 "ab");
}

TEST(body_in_an_unknown_encoding_is_passed_on)
{
    assert_gives(
        loop, STEPS({.answer = OK "Content-Encoding: UTF-8\r\nContent-Length: 2\r\n\r\nab"}), "ab");
    assert_gives(loop,
                 STEPS({.answer = OK "Content-Encoding: binary\r\nTransfer-Encoding: chunked\r\n"
                                     "\r\n2\r\nab\r\n0\r\n\r\n"}),
                 "ab");
}

TEST(announced_length_is_refused_before_any_of_the_body_comes)
{
    assert_ends_in(loop, STEPS({.answer = OK "Content-Length: 101\r\n\r\n"}), FLOOP_ELIMIT,
                   "max_size");
    assert_ends_in(loop, STEPS({.answer = OK "Content-Length: 99999999999999999999999\r\n\r\n"}),
                   FLOOP_ELIMIT, "max_size");
}

TEST(length_that_describes_no_body_is_not_held_to_max_size)
{
    assert_gives(loop,
                 STEPS({.answer = "HTTP/1.1 304 Not Modified\r\nContent-Length: 500\r\n\r\n"}), "");
    assert_gives(loop,
                 STEPS({.answer = OK "Content-Length: 500\r\nTransfer-Encoding: chunked\r\n\r\n"
                                     "2\r\nab\r\n0\r\n\r\n"}),
                 "ab");
}

TEST(max_size_bounds_a_body_that_decompresses_to_nothing)
{
    static const char head[] = OK "Content-Encoding: deflate\r\n\r\n\x78\x01";
    static const char empty_block[] = {0, 0, 0, '\xff', '\xff'};
    char answer[sizeof head + (50 * sizeof empty_block)];
    char *end = (char *)memcpy(answer, head, sizeof head) + strlen(head);
    for (int i = 0; i < 50; i++, end += sizeof empty_block)
        memcpy(end, empty_block, sizeof empty_block);
    for (int closes = 0; closes < 2; closes++)
        assert_ends_in(loop,
                       STEPS({.answer = answer, .size = (size_t)(end - answer), .closes = closes}),
                       FLOOP_ELIMIT, "max_size");
}

/* The server reads none of the body, and then answers and resets while the loop stands still. */
static floop_result upload_answered_early(floop *loop, const char *answer,
                                          const struct certificate *certificate)
{
    const size_t size = 16 << 20;
    void *body = calloc(1, size);
    script_start(
        &server, certificate,
        STEPS(
            {.answer = "", .is_early = true, .closes = true, .lingers = true, .farewell = answer}));
    floop_promise *upload = floop_fetch(loop, server.url,
                                        OPTIONS(.body = body, .body_size = size,
                                                .ca_file = certificate ? certificate->path : NULL));
    free(body);
    while (server.count == 0) {
        assert_ok(floop_dispatch(loop, 0));
        uv_sleep(1);
    }
    script_release(&server);
    const floop_result result = floop_run_until(upload);
    script_stop(&server);
    return result;
}

TEST(answer_that_comes_during_an_upload_is_delivered_though_the_server_resets)
{
    const char *const answers[] = {
        "HTTP/1.1 413 Too Large\r\nContent-Length: 4\r\n\r\nless",
        "HTTP/1.1 413 Too Large\r\nConnection: close\r\n\r\nless",
        "HTTP/1.1 401 Who\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nless\r\n0\r\n\r\n",
        OK "Content-Length: 4\r\n\r\nless",
    };
    struct certificate certificate;
    certificate_make(&certificate, "127.0.0.1", 1);
    for (size_t i = 0; i < 2 * COUNT_OF(answers); i++) {
        const floop_result result =
            upload_answered_early(loop, answers[i / 2], i % 2 ? &certificate : NULL);
        const floop_response *response = result.pointer;
        assert_string_equal(result.error ? result.message : response->body, "less");
    }
}

TEST(early_answer_that_is_cut_short_is_still_an_error)
{
    const char *answer = "HTTP/1.1 413 Too Large\r\nContent-Length: 9\r\n\r\nless";
    assert_int_equal(upload_answered_early(loop, answer, NULL).error, -ECONNRESET);
}

TEST(a_body_of_any_size_is_whole_and_aligned_as_by_malloc)
{
    static const size_t sizes[] = {0, 1, 15, 16, 17, (256 << 10) - 1, 256 << 10, (256 << 10) + 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "/bytes/%zu", sizes[i]);
        const floop_response *response = get(loop, local(path), NULL);
        assert_pattern(response, sizes[i]);
        assert_int_equal(response->body[sizes[i]], 0);
        assert_int_equal((uintptr_t)response->body % (2 * sizeof(void *)), 0);
    }
}
