#include "scheduler/platform/posix/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/platform/posix/file_system.h"

#define TEMPORARY_PREFIX ".floop-"

enum {
    MAX_LINKS = 40, /* This is Linux's own limit. */
    /* A wait for a descriptor ends when no other file call has got one for this long, */
    QUIET_WAIT_MS = 200,
    LONGEST_WAIT_MS = 2000, /* or after this long in all. */
};

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int path_beside(const char *path, const char *name, struct path *sibling)
{
    const int kept = name[0] == '/' ? 0 : (int)(path_name(path) - path);
    const int length = snprintf(sibling->text, sizeof sibling->text, "%.*s%s", kept, path, name);
    return length >= 0 && length < PATH_MAX ? 0 : -ENAMETOOLONG;
}

int name_temporary(const char *target, struct path *temporary)
{
    static atomic_uint count;
    char name[32];
    snprintf(name, sizeof name, TEMPORARY_PREFIX "%d-%u", (int)getpid(), count++);
    return path_beside(target, name, temporary);
}

bool name_is_temporary(const char *name)
{
    if (strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) != 0)
        return false;
    const char *numbers = name + strlen(TEMPORARY_PREFIX);
    return *numbers && !numbers[strspn(numbers, "0123456789-")];
}

static bool is_in_kernels_directory(int base, const char *path)
{
    struct path directory;
    return path_beside(path, ".", &directory) == 0 &&
           directory_is_kernels((struct place){base, directory.text});
}

int place_follow_links(struct place place, struct path *target, bool *is_kernels)
{
    int error = *place.text ? path_beside("", place.text, target) : -ENOENT;
    for (int links = 0; !error; links++) {
        *is_kernels = is_in_kernels_directory(place.base, target->text);
        if (*is_kernels)
            return 0;
        struct path link;
        const ssize_t length =
            readlinkat(place.base, target->text, link.text, sizeof link.text - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : -errno;
        link.text[length] = '\0';
        const struct path from = *target;
        error = links < MAX_LINKS ? path_beside(from.text, link.text, target) : -ELOOP;
    }
    return error;
}

int path_trim(const char *path, struct path *trimmed)
{
    const int error = path_beside("", path, trimmed);
    for (size_t end = strlen(trimmed->text); end > 1 && trimmed->text[end - 1] == '/'; end--)
        trimmed->text[end - 1] = '\0';
    return error;
}

int place_stat(struct place place, struct stat *status, int flags)
{
    return fstatat(place.base, place.text, status, flags) == 0 ? 0 : -errno;
}

int place_open(struct place place, int flags, mode_t mode)
{
    /* Once one call has waited in vain, the others fail at once until an open succeeds. */
    static atomic_ulong opens = 1;
    static atomic_ulong opens_at_failure;
    unsigned long seen = opens;
    for (int waited = 0, quiet = 0;; waited++, quiet++) {
        const int fd = openat(place.base, place.text, flags | O_NOCTTY | O_CLOEXEC, mode);
        if (fd >= 0) {
            opens++;
            return fd;
        }
        if (errno != EMFILE)
            return -errno;
        if (seen != opens) {
            seen = opens;
            quiet = 0;
        }
        if (seen == opens_at_failure || quiet == QUIET_WAIT_MS || waited == LONGEST_WAIT_MS) {
            opens_at_failure = seen;
            return -EMFILE;
        }
        poll(NULL, 0, 1);
    }
}

int place_descriptor(struct place place, const struct stat *file)
{
    struct path target;
    bool is_kernels = false;
    if (place_follow_links(place, &target, &is_kernels) != 0 || !is_kernels)
        return -1;
    char *end = NULL;
    const long fd = strtol(path_name(target.text), &end, 10);
    struct stat held;
    const bool is_same = !*end && fd >= 0 && fd <= INT_MAX && fstat((int)fd, &held) == 0 &&
                         is_same_file(&held, file);
    return is_same ? (int)fd : -1;
}

bool descriptor_can_reopen(int fd, const struct stat *file)
{
    /* The name of a terminal's master side would make a new terminal. */
    char name[64];
    return !S_ISSOCK(file->st_mode) && (!isatty(fd) || ptsname_r(fd, name, sizeof name) != 0);
}
