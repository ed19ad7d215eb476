/* Tells libcurl how to reach a request's host: through which proxy, and at which addresses.
 *
 * libcurl's resolver takes a thread and two inheritable descriptors for each transfer, and the
 * transfer keeps its place while it waits. So when libcurl has neither a connection nor a cached
 * address, we stop the transfer, look the name up ourselves, and run it again. */
#ifndef WEBAPI_FETCH_LIBCURL_ROUTE_H
#define WEBAPI_FETCH_LIBCURL_ROUTE_H

#include <curl/curl.h>

#include "webapi/fetch/libcurl/target.h"

struct endpoint {
    char *name;
    char *port;
    bool is_known; /* libcurl has been given its addresses. */
};

struct route {
    CURL *easy;
    struct endpoint host;
    struct endpoint proxy; /* Its name is NULL if there is no proxy. */
    struct endpoint *wanted;
    struct curl_slist *addresses;
    bool may_resolve; /* libcurl is left to find addresses by itself. */
    bool was_stopped; /* The transfer ended because it needs an address. */
};

/* Fills a zeroed route. Clear it even if this fails, but only after `easy` has been cleaned up. */
CURLcode route_init(struct route *route, CURL *easy, const struct target *target);
void route_clear(struct route *route);

/* Call this when libcurl is about to resolve a name. Returns false if the transfer must stop. */
bool route_may_resolve(struct route *route);

/* Call this when a stopped transfer has ended with `code`. Returns the name to look up, or NULL if
 * the transfer can run again at once. */
const char *route_wanted_name(struct route *route, CURLcode code);

/* Takes the outcome of that look-up. Returns 0 if the transfer can run again, or else sets the last
 * error. */
int route_learn(struct route *route, int error, const char *addresses);

#endif
