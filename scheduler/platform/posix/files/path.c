#include "scheduler/platform/posix/files/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/platform/common/file_names.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_system.h"
#include "scheduler/platform/posix/system_calls.h"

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

char *path_from_root(const char *path)
{
    struct path here;
    if (!getcwd(here.text, sizeof here.text))
        return NULL;
    const size_t size = strlen(here.text) + strlen(path) + 2;
    char *whole = malloc(size);
    if (whole)
        snprintf(whole, size, "%s/%s", here.text, path);
    return whole;
}

int name_temporary(const char *target, struct path *temporary)
{
    return path_beside(target, next_temporary_name().text, temporary);
}

static int check_directory(int base, const char *path, bool *is_kernels)
{
    struct path directory;
    *is_kernels = false;
    if (path_beside(path, ".", &directory) != 0)
        return 0;
    return directory_is_kernels((struct place){base, directory.text}, is_kernels);
}

int place_follow_links(struct place place, struct path *target, bool *is_kernels)
{
    int error = *place.text ? path_beside("", place.text, target) : -ENOENT;
    for (int links = 0; !error; links++) {
        error = check_directory(place.base, target->text, is_kernels);
        if (error || *is_kernels)
            return error;
        struct path link;
        const ssize_t length =
            RETRYING(readlinkat(place.base, target->text, link.text, sizeof link.text - 1));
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
    return ERROR_OF(fstatat(place.base, place.text, status, flags));
}

int place_find(struct place place, struct stat *status, int flags, bool *exists)
{
    const int error = place_stat(place, status, flags);
    *exists = !error;
    return error == -ENOENT ? 0 : error;
}

int place_open(struct place place, int flags, mode_t mode)
{
    /* Once one call has waited in vain, the others fail at once until an open succeeds. */
    static atomic_ulong opens = 1;
    static atomic_ulong opens_at_failure;
    unsigned long seen = opens;
    for (int waited = 0, quiet = 0;; waited++, quiet++) {
        const int fd = RETRYING(openat(place.base, place.text, flags | O_NOCTTY | O_CLOEXEC, mode));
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
    int error = place_follow_links(place, &target, &is_kernels);
    if (error || !is_kernels)
        return is_trouble(error) ? error : -EBADF;
    char *end = NULL;
    const long fd = strtol(path_name(target.text), &end, 10);
    struct stat held;
    error = *end || fd < 0 || fd > INT_MAX ? -EBADF : ERROR_OF(fstat((int)fd, &held));
    if (error)
        return is_trouble(error) ? error : -EBADF;
    /* Not every system gives a name in /dev/fd the identity of its file. */
    struct path directory;
    const bool is_ours = is_same_file(&held, file) ||
                         (path_beside(target.text, ".", &directory) == 0 &&
                          directory_names_descriptors((struct place){place.base, directory.text}));
    return is_ours ? (int)fd : -EBADF;
}

int descriptor_reopen(int fd, const struct stat *file, int flags)
{
    struct path name;
    if (S_ISSOCK(file->st_mode) || terminal_is_master(fd) || !descriptor_name(fd, &name))
        return -ENOTSUP;
    return place_open((struct place){AT_FDCWD, name.text}, flags, 0);
}

bool directory_names_descriptors(struct place directory)
{
    struct stat status;
    struct stat descriptors;
    return place_stat(directory, &status, 0) == 0 && stat("/dev/fd", &descriptors) == 0 &&
           is_same_file(&status, &descriptors);
}

int place_hold_directory(struct place *place)
{
    struct path directory;
    const int error = path_beside(place->text, ".", &directory);
    const int fd =
        error ? error : place_open((struct place){place->base, directory.text}, open_to_search, 0);
    if (fd < 0)
        return fd;
    *place = (struct place){fd, path_name(place->text)};
    return 0;
}

int place_rename(struct place from, struct place to, bool never_replace)
{
    if (never_replace) {
        int error = place_rename_to_new(from, to);
        if (error != -ENOTSUP)
            return error;
        struct stat status;
        bool exists;
        error = place_find(to, &status, AT_SYMLINK_NOFOLLOW, &exists);
        if (error || exists)
            return error ? error : -EEXIST;
    }
    return ERROR_OF(renameat(from.base, from.text, to.base, to.text));
}
