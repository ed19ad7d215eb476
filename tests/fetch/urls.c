/* URLs and Locations are read as the URL standard says. A script plays the proxy, so that it gets
 * every request whatever the host, and shows the whole URL. */
#include <stdio.h>
#include <string.h>

#include "fetching.h"

static struct script proxy;

static void assert_requested(const char *request, const char *url)
{
    char line[256];
    snprintf(line, sizeof line, "GET %s HTTP/1.1\r\n", url);
    assert_contains(request, line);
}

TEST(url_is_tidied_as_a_browser_tidies_it)
{
    const char *const cases[][2] = {
        {" \thttp://a.test/x\ty \n", "http://a.test/xy"},
        {"HTTP://A.Test:80", "http://a.test/"},
        {"http:a.test/x", "http://a.test/x"},
        {"http:////a.test:/x", "http://a.test/x"},
        {"http:\\\\a.test\\x\\y?\\", "http://a.test/x/y?\\"},
        {"http://a.test?q=a b+c'", "http://a.test/?q=a%20b+c%27"},
        {"http://a.test/a/./b/%2E%2e/c/..", "http://a.test/a/"},
        {"http://a.test/../..//.../x", "http://a.test//.../x"},
        {"http://a.test/\"{\xc3\xa9}\x01%aF%", "http://a.test/%22%7B%C3%A9%7D%01%aF%"},
        {"http://a.test/x#part ?one", "http://a.test/x"},
        {"http://@%61.test/", "http://a.test/"},
        {"http://0x7f.1/", "http://127.0.0.1/"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        script_start(&proxy, NULL, STEPS({ANSWER_OK}));
        assert_string_equal(get(loop, cases[i][0], OPTIONS(.proxy = proxy.url))->url, cases[i][1]);
        script_stop(&proxy);
        assert_requested(proxy.requests[0], cases[i][1]);
    }
}

static void follow(floop *loop, const char *from, const char *location)
{
    char answer[256];
    snprintf(answer, sizeof answer, "HTTP/1.1 302 Found\r\nLocation: %s\r\n\r\n", location);
    script_start(&proxy, NULL, STEPS({.answer = answer}, {ANSWER_OK}));
    get(loop, from, OPTIONS(.proxy = proxy.url));
    script_stop(&proxy);
}

TEST(location_is_resolved_as_a_browser_resolves_it)
{
    const char *const cases[][2] = {
        {"x", "http://a.test/b/c/x"},
        {"?r", "http://a.test/b/c/d?r"},
        {"#part", "http://a.test/b/c/d?q=/z"},
        {".", "http://a.test/b/c/"},
        {"..", "http://a.test/b/"},
        {"../../../x", "http://a.test/x"},
        {"/", "http://a.test/"},
        {"\\x", "http://a.test/x"},
        {"//b.test", "http://b.test/"},
        {"/\\b.test/x", "http://b.test/x"},
        {"http:x", "http://a.test/b/c/x"},
        {"x y?a b", "http://a.test/b/c/x%20y?a%20b"},
        {"/caf\xe9", "http://a.test/caf%E9"},
        {"/go?to=http://b.test/../x", "http://a.test/go?to=http://b.test/../x"},
        {"1:2", "http://a.test/b/c/1:2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        follow(loop, "http://a.test/b/c/d?q=/z#f", cases[i][0]);
        assert_requested(proxy.requests[1], cases[i][1]);
    }
}

TEST(login_follows_a_relative_location_but_not_one_that_names_another_host)
{
    follow(loop, "http://ann:p@ss@a.test/", "/x");
    assert_contains(proxy.requests[1], "Authorization: Basic YW5uOnBAc3M=");
    follow(loop, "http://ann:p@ss@a.test/", "//b.test/x");
    assert_null(strstr(proxy.requests[1], "Authorization"));
}

TEST(url_with_no_host_or_a_bad_one_is_refused)
{
    const char *const urls[] = {"http://",     "http://?q",    "http://ann@/a.test",
                                "http://a b/", "http://[::1/", "http://\xff.test/"};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_rejects(floop_fetch(loop, urls[i], OPTIONS(.proxy = local(""))), FLOOP_EINVAL,
                       "not a URL");
}
