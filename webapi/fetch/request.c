#include "webapi/fetch/request.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/extend.h>

#include "webapi/fetch/text.h"

enum {
    DEFAULT_MAX_SIZE = 1 << 30
};

static int replace_text(char **copy, const char *text)
{
    free(*copy);
    *copy = text_copy(text, strlen(text));
    return *copy ? 0 : fail_no_memory();
}

static bool is_token(const char *text, size_t length)
{
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                  "0123456789!#$%&'*+-.^_`|~";
    return length > 0 && strspn(text, allowed) >= length;
}

bool request_method_is(const struct request *request, const char *method)
{
    return strcmp(request->method, method) == 0;
}

bool request_may_repeat(const struct request *request)
{
    static const char *const methods[] = {"DELETE", "GET", "HEAD", "OPTIONS", "PUT", "TRACE"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (request_method_is(request, methods[i]))
            return true;
    return false;
}

static int set_method(struct request *request, const char *method)
{
    static const char *const standard[] = {"DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"};
    if (!is_token(method, strlen(method)))
        return floop_fail(FLOOP_EINVAL, "the method is not one word");
    if (text_equals_in_any_case(method, "CONNECT"))
        return floop_fail(FLOOP_EINVAL, "the method CONNECT opens a tunnel, not a fetch");
    for (size_t i = 0; i < sizeof standard / sizeof *standard; i++)
        if (text_equals_in_any_case(method, standard[i]))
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
        return fail_no_memory();
    memcpy(request->body, body, size);
    request->body_size = size;
    return 0;
}

int request_init(struct request *request, const char *url, const floop_fetch_options *options,
                 bool is_streamed)
{
    if (!url)
        return floop_fail(FLOOP_EINVAL, "the URL is NULL");
    if ((unsigned)options->redirect > FLOOP_REDIRECT_MANUAL)
        return floop_fail(FLOOP_EINVAL, "%d is not a redirect mode", (int)options->redirect);
    request->follow_redirects = options->redirect == FLOOP_REDIRECT_FOLLOW;
    request->is_streamed = is_streamed;
    request->max_size = options->max_size;
    if (!request->max_size)
        request->max_size = is_streamed ? UINT64_MAX : DEFAULT_MAX_SIZE;
    return 0;
}

int request_set_content(struct request *request, const floop_fetch_options *options)
{
    const char *default_method = options->body ? "POST" : "GET";
    const int error = set_method(request, options->method ? options->method : default_method);
    return error ? error : set_body(request, options->body, options->body_size);
}

int request_show_url(struct request *request, const char *url)
{
    return replace_text(&request->shown_url, url);
}

int request_turn_into_get(struct request *request)
{
    floop_free_large(request->body, request->body_size);
    request->body = NULL;
    request->body_size = 0;
    return replace_text(&request->method, "GET");
}

void request_clear(struct request *request)
{
    free(request->shown_url);
    free(request->method);
    floop_free_large(request->body, request->body_size);
}

floop_result request_error(const struct request *request, int error, const char *cause)
{
    const char *url = request->shown_url;
    return floop_error(error, "fetch%s%s: %s", url ? " " : "", url ? url : "", cause);
}

floop_result request_last_error(const struct request *request)
{
    return request_error(request, floop_last_error(), floop_last_error_message());
}

int request_refuse_url(int error, const char *url, const char *cause)
{
    const char *after_password = strrchr(url, '@');
    return floop_fail(error, "\"%.200s\" is not a URL: %s", after_password ? after_password : url,
                      cause);
}

int request_refuse_scheme(void)
{
    return floop_fail(-EPROTONOSUPPORT, "only http and https are fetched");
}

int request_refuse_size(const struct request *request)
{
    return floop_fail(FLOOP_ELIMIT, TOO_LARGE, request->max_size);
}

bool request_gets_body(const struct request *request, long status)
{
    return status != 204 && status != 304 && !request_method_is(request, "HEAD");
}

/* Blanks around a URL are ignored, and line breaks are blanks there. */
int check_url_is_one_line(const char *url, int error)
{
    static const char blanks[] = " \t\r\n";
    url += strspn(url, blanks);
    url += strcspn(url, "\r\n");
    return url[strspn(url, blanks)] ? floop_fail(error, "the URL has a line break") : 0;
}

bool header_is_named(const char *line, const char *const *names)
{
    const size_t length = strcspn(line, ":;");
    for (; *names; names++)
        if (strlen(*names) == length && text_matches_in_any_case(line, *names, length))
            return true;
    return false;
}

/* Error messages show only a header's name, since its value may be a secret. */
int check_header_lines(const char *const *lines)
{
    for (size_t i = 0; lines && lines[i]; i++) {
        const char *line = lines[i];
        const size_t length = strcspn(line, ":");
        if (strpbrk(line, "\r\n"))
            return floop_fail(FLOOP_EINVAL, "headers[%zu] has a line break", i);
        if (line[length] != ':' || !is_token(line, length))
            return floop_fail(FLOOP_EINVAL, "headers[%zu] is not \"Name: value\"", i);
        if (header_is_named(line, FLOOP_HEADERS("Content-Length", "Transfer-Encoding")))
            return floop_fail(FLOOP_EINVAL, "%.*s follows from the body, and cannot be set",
                              (int)length, line);
    }
    return 0;
}
