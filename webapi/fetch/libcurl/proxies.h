/* The proxies that a fetch may use: the one in its options, or those that the environment named at
 * the call. */
#ifndef WEBAPI_FETCH_LIBCURL_PROXIES_H
#define WEBAPI_FETCH_LIBCURL_PROXIES_H

#include <stdbool.h>

/* Each string is NULL if it would be empty. */
struct proxies {
    char *http;
    char *https;
    char *exceptions; /* The hosts that are reached directly, as no_proxy lists them. */
};

/* Fills zeroed proxies. `chosen` is the option, or NULL. Returns false if there is no memory; clear
 * the proxies either way. */
bool proxies_init(struct proxies *proxies, const char *chosen);
void proxies_clear(struct proxies *proxies);

/* Returns the proxy for an HTTP or HTTPS URL in lower case, or "" if there is none. */
const char *proxies_for(const struct proxies *proxies, const char *url);

#endif
