/* A request is a checked copy of the user's arguments, as far as every system has them. A redirect
 * may rewrite it. */
#ifndef WEBAPI_FETCH_REQUEST_H
#define WEBAPI_FETCH_REQUEST_H

#include <inttypes.h>

#include <frameloop/fetch.h>

#include "webapi/fetch/no_memory.h"

/* The format of the words for a body that is past `max_size`. */
#define TOO_LARGE "the body exceeds max_size, %" PRIu64 " bytes"

struct request {
    char *shown_url; /* The URL with no password, for messages and the response. May be NULL. */
    char *method;
    void *body; /* NULL means no body, which is not the same as an empty one. */
    size_t body_size;
    bool is_streamed; /* The response's body is passed on as it arrives. */
    uint64_t max_size;
    bool follow_redirects;
    bool was_redirected;
};

/* Each of these returns 0, or sets the last error; clear the request either way. The first fills a
 * zeroed one. Call the second once the URL is shown, so that its errors name that. */
int request_init(struct request *request, const char *url, const floop_fetch_options *options,
                 bool is_streamed);
int request_set_content(struct request *request, const floop_fetch_options *options);
int request_show_url(struct request *request, const char *url);
int request_turn_into_get(struct request *request);
void request_clear(struct request *request);

/* These make an error that names the request's URL. The second takes the thread's last error. */
floop_result request_error(const struct request *request, int error, const char *cause);
floop_result request_last_error(const struct request *request);

/* These set the last error, and return its code. */
int request_refuse_url(int error, const char *url, const char *cause);
int request_refuse_scheme(void);
int request_refuse_size(const struct request *request);

bool request_method_is(const struct request *request, const char *method);

/* True if the method is idempotent: sending the request twice does no more than sending it once. */
bool request_may_repeat(const struct request *request);

/* False if an answer with this status has no body, whatever its headers say. */
bool request_gets_body(const struct request *request, long status);

/* Each returns 0, or sets the last error. The user's header lines may be NULL. */
int check_url_is_one_line(const char *url, int error);
int check_header_lines(const char *const *lines);

/* True if the line starts with one of `names`. That array ends with NULL. */
bool header_is_named(const char *line, const char *const *names);

#endif
