/* What a transfer asks of the system itself, beside libcurl. posix/ and windows/ implement it. */
#ifndef WEBAPI_FETCH_LIBCURL_SYSTEM_CALLS_H
#define WEBAPI_FETCH_LIBCURL_SYSTEM_CALLS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* Calls curl_multi_init, and keeps child processes from inheriting the descriptors it opens. */
CURLM *system_open_multi(void);

/* Opens a socket that no child inherits. Returns 0, or an error code. */
int system_open_socket(const struct curl_sockaddr *address, curl_socket_t *opened);

/* True if reading the socket would not have to wait. */
bool system_is_readable(curl_socket_t socket);

/* Returns how many descriptors the process may have open in all. */
size_t system_descriptor_limit(void);

/* Returns 0 if the process can still open descriptors, or else the error that trying gives. */
int system_check_descriptors(void);

/* Returns our error code for the system's own number, as CURLINFO_OS_ERRNO gives it. */
int system_error_code(long number);

/* Stores an environment variable's value, to free, or NULL if it is unset or empty. Returns false
 * if there is no memory. */
bool system_copy_variable(const char *name, char **value);

/* Rewrites the URL's host, which is the international `name`, in ASCII, whatever the program's
 * locale is. Returns 0, FLOOP_ENOMEM, FLOOP_EINVAL if the name has no ASCII form, or FLOOP_ENOTSUP
 * if libcurl cannot find it. */
int system_encode_host(CURLU *url, const char *name);

#endif
