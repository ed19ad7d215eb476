/* Where a request goes and how, in the forms that libcurl takes. Each redirect rewrites it. */
#ifndef WEBAPI_FETCH_LIBCURL_TARGET_H
#define WEBAPI_FETCH_LIBCURL_TARGET_H

#include <curl/curl.h>

#include "webapi/fetch/libcurl/proxies.h"
#include "webapi/fetch/request.h"

struct target {
    struct request *request;
    CURLU *url;
    char *whole_url; /* The same as text, against which a redirect is resolved. */
    char *host;      /* The host's name and port, as "name:port". */
    struct curl_slist *headers;
    struct curl_slist *proxy_headers; /* These go to a proxy, and never to the host. */
    char *ca_file;                    /* An absolute path, or NULL. */
    struct proxies proxies;
    int redirects; /* How many redirects have been followed. */
};

/* Fills a zeroed target. Returns 0, or sets the last error; clear the target either way. */
int target_init(struct target *target, struct request *request, const char *url,
                const floop_fetch_options *options);
void target_clear(struct target *target);

/* Rewrites the target and its request as the Fetch standard does for a redirect. Returns 0, or sets
 * the last error. We follow redirects ourselves because libcurl would keep a PUT after a 303, and
 * drop its body after a 302. */
int target_redirect(struct target *target, long status, const char *location);

#endif
