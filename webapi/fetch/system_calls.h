/* What a transfer asks of the system itself, beside libcurl. Each system's folder implements it. */
#ifndef WEBAPI_FETCH_SYSTEM_CALLS_H
#define WEBAPI_FETCH_SYSTEM_CALLS_H

#include <curl/curl.h>

/* Opens a socket that child processes do not inherit. On failure, it returns CURL_SOCKET_BAD and
 * stores the reason in `*error`, which it otherwise leaves alone. */
curl_socket_t system_open_socket(const struct curl_sockaddr *address, int *error);

/* Returns 0 if the process can still open descriptors, or else the error that trying gives. */
int system_check_descriptors(void);

/* Returns our error code for the system's own number, as CURLINFO_OS_ERRNO gives it. */
int system_error_code(long number);

#endif
