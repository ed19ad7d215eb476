/* Checks a request's header lines, and keeps them in the form that libcurl takes. */
#ifndef WEBAPI_FETCH_HEADERS_H
#define WEBAPI_FETCH_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* True if the first `length` bytes of `text` are an HTTP token, as methods and header names are. */
bool is_token(const char *text, size_t length);

/* Checks and copies the user's lines, which may be NULL. Those meant for a proxy go in
 * `proxy_list`. Returns 0, or sets the last error; the lists are the caller's to free either way.
 */
int headers_copy(struct curl_slist **list, struct curl_slist **proxy_list,
                 const char *const *lines);

bool headers_have(const struct curl_slist *list, const char *name);

/* Removes every header that has one of `names`. That array ends with NULL. */
void headers_remove(struct curl_slist **list, const char *const *names);

#endif
