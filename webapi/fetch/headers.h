/* A request's header lines, in the form that libcurl takes. */
#ifndef WEBAPI_FETCH_HEADERS_H
#define WEBAPI_FETCH_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* Whether the first `length` bytes of `text` are an HTTP token, as methods and header names are. */
bool is_token(const char *text, size_t length);

/* Checks and copies the user's lines, which may be NULL. Returns 0, or sets the last error; the
 * list is the caller's to free either way. */
int headers_copy(struct curl_slist **list, const char *const *lines);

/* Takes out every header with one of `names`, which end with NULL. */
void headers_remove(struct curl_slist **list, const char *const *names);

#endif
