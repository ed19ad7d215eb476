#include "webapi/fetch/request.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <curl/mprintf.h>
#include <frameloop/frameloop.h>

#include "webapi/fetch/headers.h"
#include "webapi/fetch/text.h"

enum {
    MAX_REDIRECTS = 20,
    DEFAULT_MAX_SIZE = 1 << 30,
};

static int no_memory(void)
{
    return floop_fail(FLOOP_ENOMEM, "no memory");
}

/* Replaces `*copy` with a copy of `text`, unless that is NULL. */
static int replace_text(char **copy, const char *text)
{
    if (!text)
        return 0;
    free(*copy);
    *copy = text_copy(text, strlen(text));
    return *copy ? 0 : no_memory();
}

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

static int update_shown_url(struct request *request)
{
    CURLU *url = curl_url_dup(request->url);
    if (!url)
        return no_memory();
    curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
    curl_free(request->shown_url);
    request->shown_url = url_part(url, CURLUPART_URL);
    curl_url_cleanup(url);
    return request->shown_url ? 0 : no_memory();
}

static int update_host(struct request *request)
{
    char *name = url_part(request->url, CURLUPART_HOST);
    char *port = url_part(request->url, CURLUPART_PORT);
    curl_free(request->host);
    request->host = name && port ? curl_maprintf("%s:%s", name, port) : NULL;
    curl_free(name);
    curl_free(port);
    return request->host ? 0 : no_memory();
}

static bool is_http(const char *url)
{
    return curl_strnequal(url, "http:", strlen("http:")) ||
           curl_strnequal(url, "https:", strlen("https:"));
}

/* True if the text starts with a scheme other than HTTP's, such as "data:" or "mailto:". libcurl
 * calls those URLs malformed, which would be the wrong error. */
static bool has_other_scheme(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    return length > 0 && text[length] == ':' && !is_http(text);
}

static int refuse_scheme(void)
{
    return floop_fail(-EPROTONOSUPPORT, "only http and https are fetched");
}

/* `text` may be relative to the request's current URL. */
static int set_url(struct request *request, const char *text, int error_if_malformed)
{
    if (strpbrk(text, "\r\n"))
        return floop_fail(error_if_malformed, "the URL has a line break");
    const CURLUcode code =
        curl_url_set(request->url, CURLUPART_URL, text,
                     CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE | CURLU_URLENCODE);
    if (code == CURLUE_OUT_OF_MEMORY)
        return no_memory();
    if (code != CURLUE_OK && has_other_scheme(text))
        return refuse_scheme();
    const char *after_password = strrchr(text, '@');
    if (code != CURLUE_OK)
        return floop_fail(error_if_malformed, "\"%.200s\" is not a URL: %s",
                          after_password ? after_password : text, curl_url_strerror(code));
    if (update_shown_url(request) < 0)
        return FLOOP_ENOMEM;
    return is_http(request->shown_url) ? update_host(request) : refuse_scheme();
}

bool request_method_is(const struct request *request, const char *method)
{
    return strcmp(request->method, method) == 0;
}

static int set_method(struct request *request, const char *method)
{
    static const char *const standard[] = {"DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"};
    if (!is_token(method, strlen(method)))
        return floop_fail(FLOOP_EINVAL, "the method is not one word");
    if (curl_strequal(method, "CONNECT"))
        return floop_fail(FLOOP_EINVAL, "the method CONNECT opens a tunnel, not a fetch");
    for (size_t i = 0; i < sizeof standard / sizeof *standard; i++)
        if (curl_strequal(method, standard[i]))
            method = standard[i];
    return replace_text(&request->method, method);
}

static int set_body(struct request *request, const void *body, size_t size)
{
    if (!body)
        return size ? floop_fail(FLOOP_EINVAL, "body_size is %zu, but body is NULL", size) : 0;
    if (request_method_is(request, "GET") || request_method_is(request, "HEAD"))
        return floop_fail(FLOOP_EINVAL, "a %s request cannot have a body", request->method);
    request->body = malloc(size ? size : 1);
    if (!request->body)
        return no_memory();
    memcpy(request->body, body, size);
    request->body_size = size;
    return 0;
}

int request_init(struct request *request, const char *url, const floop_fetch_options *options)
{
    if (!url)
        return floop_fail(FLOOP_EINVAL, "the URL is NULL");
    if ((unsigned)options->redirect > FLOOP_REDIRECT_MANUAL)
        return floop_fail(FLOOP_EINVAL, "%d is not a redirect mode", (int)options->redirect);
    request->follow_redirects = options->redirect == FLOOP_REDIRECT_FOLLOW;
    request->max_size = options->max_size ? options->max_size : DEFAULT_MAX_SIZE;
    request->url = curl_url();
    if (!request->url)
        return no_memory();

    const char *default_method = options->body ? "POST" : "GET";
    if (set_url(request, url, FLOOP_EINVAL) < 0 ||
        set_method(request, options->method ? options->method : default_method) < 0 ||
        headers_copy(&request->headers, options->headers) < 0 ||
        set_body(request, options->body, options->body_size) < 0 ||
        replace_text(&request->ca_file, options->ca_file) < 0 ||
        replace_text(&request->proxy, options->proxy) < 0)
        return floop_last_error();
    return 0;
}

void request_clear(struct request *request)
{
    curl_url_cleanup(request->url);
    curl_free(request->shown_url);
    curl_free(request->host);
    curl_slist_free_all(request->headers);
    free(request->method);
    free(request->body);
    free(request->ca_file);
    free(request->proxy);
}

static bool becomes_get(const struct request *request, long status)
{
    if (status == 303)
        return !request_method_is(request, "GET") && !request_method_is(request, "HEAD");
    return (status == 301 || status == 302) && request_method_is(request, "POST");
}

static int turn_into_get(struct request *request)
{
    free(request->body);
    request->body = NULL;
    request->body_size = 0;
    headers_remove(&request->headers, FLOOP_HEADERS("Content-Encoding", "Content-Language",
                                                    "Content-Location", "Content-Type"));
    return replace_text(&request->method, "GET");
}

int request_redirect(struct request *request, long status, const char *location)
{
    if (++request->redirects > MAX_REDIRECTS)
        return floop_fail(-ELOOP, "more than %d redirects", MAX_REDIRECTS);

    CURLU *previous = curl_url_dup(request->url);
    if (!previous)
        return no_memory();
    const int error = set_url(request, location, -EPROTO);
    if (!same_origin(previous, request->url))
        headers_remove(&request->headers,
                       FLOOP_HEADERS("Authorization", "Cookie", "Host", "Proxy-Authorization"));
    curl_url_cleanup(previous);
    if (error)
        return error;
    return becomes_get(request, status) ? turn_into_get(request) : 0;
}
