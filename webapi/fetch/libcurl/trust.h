/* Chooses the certificates that a transfer trusts. posix/ and windows/ implement this. */
#ifndef WEBAPI_FETCH_LIBCURL_TRUST_H
#define WEBAPI_FETCH_LIBCURL_TRUST_H

#include <stdbool.h>

#include <curl/curl.h>

#include "webapi/fetch/libcurl/failure.h"

struct trust {
    CURL *easy;
    bool has_ca_file;
    const char *bundle; /* The system's two stores. Both are NULL if there is no choice. */
    const char *folder;
    bool uses_bundle;
    bool is_second_try;
};

/* `ca_file` is NULL to trust the system's certificates. */
CURLcode trust_init(struct trust *trust, CURL *easy, const char *ca_file);

/* Call this just before the request is sent to `host`. Returns false, and records why, if the
 * server must be refused although libcurl has accepted it. */
bool trust_check_server(const struct trust *trust, const char *host, struct failure *failure);

/* Call this when a transfer has ended with `code`. Returns true if it should run again, as it now
 * has the system's other store. A transfer that fails in this way has sent no request. */
bool trust_try_other(struct trust *trust, CURLcode code);

#endif
