/* Looking at the entries that watches pass through and report. */
#include "scheduler/platform/file_watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/platform/posix/path.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static uint64_t mix_time(uint64_t hash, struct statx_timestamp time)
{
    return mix(mix(hash, (uint64_t)time.tv_sec), time.tv_nsec);
}

/* True for a link such as /proc/1/root, which leads to another directory than its text names. */
static bool is_portal(const char *path)
{
    char text[LONGEST_PATH];
    struct stat reached;
    struct stat named;
    if (strncmp(path, "/proc/", strlen("/proc/")) != 0 || entry_read_link(path, text) != 0)
        return false;
    if (text[0] != '/' || stat(path, &reached) != 0 || !S_ISDIR(reached.st_mode))
        return false;
    /* Another mount namespace may have the same root directory, with other mounts below it. */
    return strcmp(text, "/") == 0 || stat(text, &named) != 0 || named.st_dev != reached.st_dev ||
           named.st_ino != reached.st_ino;
}

int entry_describe(const char *path, struct entry_status *status)
{
    struct statx found;
    *status = (struct entry_status){0};
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, STATX_BASIC_STATS, &found))
        return errno == ENOENT || errno == ENOTDIR ? 0 : -errno;
    if (S_ISLNK(found.stx_mode))
        status->type = is_portal(path) ? ENTRY_DIRECTORY : ENTRY_LINK;
    else
        status->type = S_ISDIR(found.stx_mode) ? ENTRY_DIRECTORY : ENTRY_FILE;
    status->is_mounted = found.stx_attributes & STATX_ATTR_MOUNT_ROOT;
    status->identity = mix(mix(mix(1, found.stx_dev_major), found.stx_dev_minor), found.stx_ino);
    status->version =
        mix_time(mix_time(mix(status->identity, found.stx_size), found.stx_mtime), found.stx_ctime);
    return 0;
}

int entry_read_link(const char *path, char target[LONGEST_PATH])
{
    const ssize_t length = readlink(path, target, LONGEST_PATH - 1);
    if (length < 0)
        return -errno;
    target[length] = '\0';
    return 0;
}

bool entry_is_temporary(const char *name)
{
    return name_is_temporary(name);
}

/* Applies the "." and ".." that `path` starts with to `directory`, and returns the rest. So
 * "../src" does not depend on the working directory, which may be removed later. */
static const char *climb(char *directory, const char *path)
{
    for (;;) {
        const size_t length = strcspn(path, "/");
        if (length == 0 || length > 2 || strncmp(path, "..", length) != 0)
            return path;
        char *slash = strrchr(directory, '/');
        if (length == 2 && slash)
            *slash = '\0';
        path += length + strspn(path + length, "/");
    }
}

int entry_anchor(const char *path, char anchored[LONGEST_PATH])
{
    if (!*path)
        return -ENOENT;
    if (*path == '/') {
        anchored[0] = '\0';
        path += strspn(path, "/");
    } else if (getcwd(anchored, LONGEST_PATH) && access(anchored, F_OK) == 0) {
        path = climb(anchored, path);
    } else if (errno == ENOENT) {
        return -ENOENT;
    } else {
        /* The process may not search the directories above its own, as after sudo. */
        snprintf(anchored, LONGEST_PATH, "/proc/self/cwd");
    }
    const size_t length = strlen(anchored);
    const size_t room = LONGEST_PATH - length;
    return (size_t)snprintf(anchored + length, room, "/%s", path) < room ? 0 : -ENAMETOOLONG;
}

size_t entry_root_length(const char *path)
{
    return *path == '/';
}
