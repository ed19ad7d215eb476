/* Taking paths apart. Any thread may use these. */
#ifndef SCHEDULER_PLATFORM_POSIX_PATH_H
#define SCHEDULER_PLATFORM_POSIX_PATH_H

#include <limits.h>
#include <stdbool.h>

/* The name of a save's temporary file begins with this. */
#define TEMPORARY_PREFIX ".floop-"

struct path {
    char text[PATH_MAX];
};

/* The part after the last slash. */
const char *path_name(const char *path);

/* Stores the path of `name` in the directory that holds `path`. Returns 0 or an error code. */
int path_beside(const char *path, const char *name, struct path *sibling);

/* Stores in `target` where `path` leads if it is a symbolic link, or else `path` itself. Unlike
 * realpath, this does not need the file to exist. Unless `is_kernels` is NULL, it stops in /proc or
 * /sys, where a link need not lead to what it names, and stores whether it did. Returns 0 or an
 * error code. */
int path_follow_links(const char *path, struct path *target, bool *is_kernels);

#endif
