/* Reads an HTTP URL as the URL standard does. libcurl refuses some forms that browsers take, and
 * reads others differently, so it is given only what this has tidied. */
#ifndef WEBAPI_FETCH_LIBCURL_URL_H
#define WEBAPI_FETCH_LIBCURL_URL_H

#include <stdbool.h>

/* Returns a copy without the blanks around the text and the tabs in it, which browsers ignore, or
 * NULL if there is no memory. */
char *url_trim(const char *text);

/* True if the text starts with a scheme, such as "http:" or "mailto:". */
bool url_has_scheme(const char *text);
bool url_is_http(const char *text);

/* Returns an absolute URL to free, escaped and with no fragment, or NULL if there is no memory.
 * `text` is an HTTP URL, or is relative to `base`, an earlier result. The host is not checked. */
char *url_resolve(const char *text, const char *base);

#endif
