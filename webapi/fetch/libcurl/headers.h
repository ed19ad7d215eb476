/* Keeps a request's header lines in the form that libcurl takes. */
#ifndef WEBAPI_FETCH_LIBCURL_HEADERS_H
#define WEBAPI_FETCH_LIBCURL_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* Copies the user's checked lines, which may be NULL. Those meant for a proxy go in
 * `proxy_list`. Returns 0, or sets the last error; the lists are the caller's to free either way.
 */
int headers_copy(struct curl_slist **list, struct curl_slist **proxy_list,
                 const char *const *lines);

bool headers_have(const struct curl_slist *list, const char *name);

/* Removes every header that has one of `names`. That array ends with NULL. */
void headers_remove(struct curl_slist **list, const char *const *names);

/* Of a response's header. Some versions of libcurl leave the line's ending in an empty value. */
size_t header_value_length(const struct curl_header *header);

#endif
