/* Describing the entries that watches pass through and report. */
#include <errno.h>
#include <string.h>

#include "scheduler/platform/common/file_hash.h"
#include "scheduler/platform/file_watcher.h"
#include "scheduler/platform/linux/newer_calls.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/path.h"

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
    if (RETRYING(statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, STATX_BASIC_STATS,
                       &found)))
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
