#include <stdio.h>
#include <string.h>

#include "fetching.h"

static const char *redirect(int status, const char *to)
{
    char path[256];
    snprintf(path, sizeof path, "/redirect/%d?to=%s", status, to);
    return local(path);
}

TEST(redirect_is_followed_and_its_body_dropped)
{
    const floop_response *response = get(loop, redirect(302, "/hello"), OPTIONS(.max_size = 5));
    assert_string_equal(response->body, "hello");
    assert_string_equal(response->url, local("/hello"));
    assert_true(response->redirected);
    assert_null(floop_response_header(response, "Location"));
}

TEST(twenty_redirects_are_followed_and_no_more)
{
    assert_string_equal(get(loop, local("/chain/20"), NULL)->body, "arrived");
    assert_rejects(floop_fetch(loop, local("/chain/21"), NULL), -ELOOP, "20 redirects");
}

TEST(manual_mode_gives_the_redirect_itself)
{
    const floop_response *response =
        get(loop, redirect(307, "/hello"), OPTIONS(.redirect = FLOOP_REDIRECT_MANUAL));
    assert_int_equal(response->status, 307);
    assert_string_equal(floop_response_header(response, "Location"), "/hello");
    assert_string_equal(response->body, "moved away");
}

TEST(only_a_redirect_status_with_a_location_is_followed)
{
    assert_int_equal(get(loop, local("/redirect/302"), NULL)->status, 302);
    assert_int_equal(get(loop, redirect(201, "/hello"), NULL)->status, 201);
    assert_int_equal(get(loop, redirect(300, "/hello"), NULL)->status, 300);
}

TEST(method_and_body_change_as_the_fetch_standard_says)
{
    const struct {
        const char *method;
        int status;
        bool kept;
    } cases[] = {
        {"POST", 301, false}, {"POST", 302, false}, {"POST", 303, false}, {"POST", 307, true},
        {"POST", 308, true},  {"PUT", 301, true},   {"PUT", 302, true},   {"PUT", 303, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const floop_fetch_options options = {.method = cases[i].method,
                                             .headers = FLOOP_HEADERS("Content-Type: text/csv"),
                                             .body = "score",
                                             .body_size = 5};
        const char *echo = get(loop, redirect(cases[i].status, "/echo"), &options)->body;
        assert_memory_equal(echo, cases[i].kept ? cases[i].method : "GET", 3);
        assert_int_equal(strstr(echo, "\n\nscore") != NULL, cases[i].kept);
        assert_int_equal(strstr(echo, "text/csv") != NULL, cases[i].kept);
    }
    assert_int_equal(get(loop, redirect(303, "/hello"), OPTIONS(.method = "HEAD"))->size, 0);
}

TEST(credentials_do_not_follow_to_another_origin)
{
    const floop_fetch_options options = {
        .headers = FLOOP_HEADERS("authorization: Bearer secret", "Cookie: secret", "X-Level: 3")};
    assert_contains(get(loop, redirect(302, "/echo"), &options)->body, "Bearer secret");

    struct server other;
    server_start(&other, NULL);
    const char *url = redirect(302, url_of(&other, "/echo"));
    char with_password[256];
    snprintf(with_password, sizeof with_password, "http://ann:pw@%s", url + strlen("http://"));
    const char *echo = get(loop, with_password, &options)->body;
    server_stop(&other);
    assert_contains(echo, "X-Level: 3");
    assert_null(strstr(echo, "secret"));
    assert_null(strstr(echo, "Basic"));
}

TEST(redirect_to_another_scheme_is_refused)
{
    assert_rejects(floop_fetch(loop, redirect(302, "file:///dev/null"), NULL), -EPROTONOSUPPORT,
                   "only http and https");

    struct peer peer;
    peer_start(&peer, PEER_REFUSES, NULL);
    char ftp[80];
    snprintf(ftp, sizeof ftp, "ftp://127.0.0.1:%d/", peer.port);
    assert_rejects(floop_fetch(loop, redirect(302, ftp), NULL), -EPROTONOSUPPORT, ftp);
    peer_stop(&peer);
}

TEST(malformed_location_is_the_servers_error)
{
    assert_rejects(floop_fetch(loop, redirect(302, "http://127.0.0.1:99999/"), NULL), -EPROTO,
                   "not a URL");
}
