/* A request is a checked copy of the user's arguments, which each redirect rewrites. */
#ifndef WEBAPI_FETCH_REQUEST_H
#define WEBAPI_FETCH_REQUEST_H

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "webapi/fetch/proxies.h"

struct request {
    CURLU *url;
    char *whole_url; /* The same as text, against which a redirect is resolved. */
    char *shown_url; /* The URL with no password, for messages and the response. May be NULL. */
    char *host;      /* The host's name and port, as "name:port". */
    char *method;
    struct curl_slist *headers;
    struct curl_slist *proxy_headers; /* These go to a proxy, and never to the host. */
    void *body; /* NULL means no body, which is not the same as an empty one. */
    size_t body_size;
    char *ca_file; /* An absolute path, or NULL. */
    struct proxies proxies;
    bool is_streamed; /* The response's body is passed on as it arrives. */
    uint64_t max_size;
    bool follow_redirects;
    int redirects; /* How many redirects have been followed. */
};

/* Fills a zeroed request. Returns 0, or sets the last error; clear the request either way. */
int request_init(struct request *request, const char *url, const floop_fetch_options *options,
                 bool is_streamed);
void request_clear(struct request *request);

/* These make an error that names the request's URL. The second takes the thread's last error. */
floop_result request_error(const struct request *request, int error, const char *cause);
floop_result request_last_error(const struct request *request);

bool request_method_is(const struct request *request, const char *method);

/* True if the method is idempotent: sending the request twice does no more than sending it once. */
bool request_may_repeat(const struct request *request);

/* Rewrites the request as the Fetch standard does for a redirect. Returns 0, or sets the last
 * error. We follow redirects ourselves because libcurl would keep a PUT after a 303, and drop its
 * body after a 302. */
int request_redirect(struct request *request, long status, const char *location);

#endif
