/* What a transfer asks of the system itself, beside libcurl. Each system's folder implements it. */
#ifndef WEBAPI_FETCH_SYSTEM_CALLS_H
#define WEBAPI_FETCH_SYSTEM_CALLS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* Calls curl_multi_init, and keeps child processes from inheriting the descriptors it opens. */
CURLM *system_open_multi(void);

/* Returns how many descriptors the process may have open in all. */
size_t system_descriptor_limit(void);

/* Returns 0 if the process can still open descriptors, or else the error that trying gives. */
int system_check_descriptors(void);

/* Returns our error code for the system's own number, as CURLINFO_OS_ERRNO gives it. */
int system_error_code(long number);

/* Returns the path as seen from the working directory, to free. On failure, this sets the last
 * error and returns NULL. */
char *system_absolute_path(const char *path);

bool system_can_read(const char *path);

/* True if the folder has a certificate that is named by its hash, as OpenSSL looks for them. */
bool system_has_hashed_certificates(const char *folder);

/* Rewrites an international host name in ASCII, whatever the program's locale is. */
CURLUcode system_encode_host(CURLU *url);

#endif
