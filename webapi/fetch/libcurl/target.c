#include "webapi/fetch/libcurl/target.h"

#include <stdlib.h>
#include <string.h>

#include <curl/mprintf.h>

#include "webapi/fetch/libcurl/headers.h"
#include "webapi/fetch/libcurl/system_calls.h"
#include "webapi/fetch/libcurl/url.h"
#include "webapi/fetch/paths.h"
#include "webapi/fetch/text.h"

enum {
    MAX_REDIRECTS = 20
};

/* Returns a part of the URL as a string to pass to curl_free, or NULL. */
static char *url_part(CURLU *url, CURLUPart which)
{
    char *part = NULL;
    curl_url_get(url, which, &part, which == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    return part;
}

static bool same_part(CURLU *a, CURLU *b, CURLUPart which)
{
    char *of_a = url_part(a, which);
    char *of_b = url_part(b, which);
    const bool same = of_a && of_b && curl_strequal(of_a, of_b);
    curl_free(of_a);
    curl_free(of_b);
    return same;
}

static bool same_origin(CURLU *a, CURLU *b)
{
    return same_part(a, b, CURLUPART_SCHEME) && same_part(a, b, CURLUPART_HOST) &&
           same_part(a, b, CURLUPART_PORT);
}

static int update_shown_url(struct target *target)
{
    CURLU *url = curl_url_dup(target->url);
    if (!url)
        return fail_no_memory();
    curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
    char *text = NULL;
    curl_url_get(url, CURLUPART_URL, &text, CURLU_NO_DEFAULT_PORT);
    curl_url_cleanup(url);
    const int error = text ? request_show_url(target->request, text) : fail_no_memory();
    curl_free(text);
    return error;
}

static int update_host(struct target *target)
{
    char *name = url_part(target->url, CURLUPART_HOST);
    char *port = url_part(target->url, CURLUPART_PORT);
    curl_free(target->host);
    target->host = name && port ? curl_maprintf("%s:%s", name, port) : NULL;
    curl_free(name);
    curl_free(port);
    return target->host ? 0 : fail_no_memory();
}

/* The message names the URL if libcurl can read it, and so leave out its password. */
static int refuse_scheme(struct target *target, const char *text)
{
    CURLU *url = curl_url();
    if (url && curl_url_set(url, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK) {
        curl_url_cleanup(target->url);
        target->url = url;
        update_shown_url(target);
    } else {
        curl_url_cleanup(url);
    }
    return request_refuse_scheme();
}

/* Returns what system_encode_host does. */
static int encode_host(CURLU *url)
{
    char *name = url_part(url, CURLUPART_HOST);
    if (!name)
        return FLOOP_ENOMEM;
    const int error = text_is_ascii(name) ? 0 : system_encode_host(url, name);
    curl_free(name);
    return error;
}

static int set_trimmed_url(struct target *target, const char *text, int error_if_malformed)
{
    if (check_url_is_one_line(text, error_if_malformed) < 0)
        return error_if_malformed;
    if (url_has_scheme(text) && !url_is_http(text))
        return refuse_scheme(target, text);
    if (!url_has_scheme(text) && !target->whole_url)
        return request_refuse_url(error_if_malformed, text, "it has no scheme");

    char *whole = url_resolve(text, target->whole_url);
    free(target->whole_url);
    target->whole_url = whole;
    curl_url_cleanup(target->url);
    target->url = curl_url();
    if (!whole || !target->url)
        return fail_no_memory();
    const CURLUcode code = curl_url_set(target->url, CURLUPART_URL, whole, CURLU_PATH_AS_IS);
    const int error = code == CURLUE_OK ? encode_host(target->url) : 0;
    if (code == CURLUE_OUT_OF_MEMORY || error == FLOOP_ENOMEM)
        return fail_no_memory();
    if (error == FLOOP_ENOTSUP)
        return floop_fail(error, "this libcurl was built without international host names");
    if (code != CURLUE_OK || error)
        return request_refuse_url(error_if_malformed, text,
                                  curl_url_strerror(error ? CURLUE_BAD_HOSTNAME : code));
    return update_shown_url(target) < 0 ? FLOOP_ENOMEM : update_host(target);
}

/* `text` may be relative to the target's current URL. */
static int set_url(struct target *target, const char *text, int error_if_malformed)
{
    char *trimmed = url_trim(text);
    const int error =
        trimmed ? set_trimmed_url(target, trimmed, error_if_malformed) : fail_no_memory();
    free(trimmed);
    return error;
}

/* libcurl opens the file later, when the working directory may have changed. */
static int set_ca_file(struct target *target, const char *path)
{
    if (!path)
        return 0;
    target->ca_file = system_absolute_path(path);
    return target->ca_file ? 0 : floop_last_error();
}

int target_init(struct target *target, struct request *request, const char *url,
                const floop_fetch_options *options)
{
    target->request = request;
    if (set_url(target, url, FLOOP_EINVAL) < 0 || check_header_lines(options->headers) < 0 ||
        headers_copy(&target->headers, &target->proxy_headers, options->headers) < 0 ||
        set_ca_file(target, options->ca_file) < 0)
        return floop_last_error();
    return proxies_init(&target->proxies, options->proxy) ? 0 : fail_no_memory();
}

void target_clear(struct target *target)
{
    curl_url_cleanup(target->url);
    curl_free(target->host);
    curl_slist_free_all(target->headers);
    curl_slist_free_all(target->proxy_headers);
    free(target->whole_url);
    free(target->ca_file);
    proxies_clear(&target->proxies);
}

static bool becomes_get(const struct request *request, long status)
{
    if (status == 303)
        return !request_method_is(request, "GET") && !request_method_is(request, "HEAD");
    return (status == 301 || status == 302) && request_method_is(request, "POST");
}

static int turn_into_get(struct target *target)
{
    headers_remove(&target->headers, FLOOP_HEADERS("Content-Encoding", "Content-Language",
                                                   "Content-Location", "Content-Type"));
    return request_turn_into_get(target->request);
}

int target_redirect(struct target *target, long status, const char *location)
{
    struct request *request = target->request;
    if (++target->redirects > MAX_REDIRECTS)
        return floop_fail(-ELOOP, "more than %d redirects", MAX_REDIRECTS);
    request->was_redirected = true;

    CURLU *previous = curl_url_dup(target->url);
    if (!previous)
        return fail_no_memory();
    const char *proxy = proxies_for(&target->proxies, request->shown_url);
    const int error = set_url(target, location, -EPROTO);
    if (!error && !same_origin(previous, target->url))
        headers_remove(&target->headers, FLOOP_HEADERS("Authorization", "Cookie", "Host"));
    curl_url_cleanup(previous);
    if (error)
        return error;
    const char *next_proxy = proxies_for(&target->proxies, request->shown_url);
    if (*proxy && *next_proxy && strcmp(proxy, next_proxy) != 0)
        headers_remove(&target->proxy_headers, FLOOP_HEADERS("Proxy-Authorization"));
    return becomes_get(request, status) ? turn_into_get(target) : 0;
}
