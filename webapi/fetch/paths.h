/* What a fetch needs to know of the system's paths. posix/ and windows/ implement it. */
#ifndef WEBAPI_FETCH_PATHS_H
#define WEBAPI_FETCH_PATHS_H

#include <stdbool.h>

/* Returns the path as seen from the working directory, to free. On failure, this sets the last
 * error and returns NULL. */
char *system_absolute_path(const char *path);

/* True if the character separates the names in a path. */
bool system_is_separator(char character);

#endif
