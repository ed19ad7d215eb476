/* Chooses the certificates that a transfer trusts.
 *
 * A system keeps its own in a bundle, in a folder with a file for each hash, or in both. Parsing
 * the bundle takes several frames, so we try the folder first. But the folder may lack what the
 * bundle has, so a certificate is refused only when both have failed. */
#ifndef WEBAPI_FETCH_TRUST_H
#define WEBAPI_FETCH_TRUST_H

#include <stdbool.h>

#include <curl/curl.h>

struct trust {
    CURL *easy;
    const char *bundle; /* The system's two stores. Both are NULL if there is no choice. */
    const char *folder;
    bool uses_bundle;
    bool is_second_try;
};

/* `ca_file` is NULL to trust the system's certificates. */
CURLcode trust_init(struct trust *trust, CURL *easy, const char *ca_file);

/* Call this when a transfer has ended with `code`. Returns true if it should run again, as it now
 * has the system's other store. A transfer that fails in this way has sent no request. */
bool trust_try_other(struct trust *trust, CURLcode code);

#endif
