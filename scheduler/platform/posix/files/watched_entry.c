/* Looking at the entries that watches pass through and report. */
#include "scheduler/platform/file_watcher.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/platform/common/file_names.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_system.h"

int entry_read_link(const char *path, char target[LONGEST_PATH])
{
    const ssize_t length = RETRYING(readlink(path, target, LONGEST_PATH - 1));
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
    } else if (getcwd(anchored, LONGEST_PATH) && RETRYING(access(anchored, F_OK)) == 0) {
        path = climb(anchored, path);
    } else if (errno == ENOENT || is_trouble(-errno) || !working_directory_shortcut) {
        return -errno;
    } else {
        /* The process may not search the directories above its own, as after sudo. */
        snprintf(anchored, LONGEST_PATH, "%s", working_directory_shortcut);
    }
    const size_t length = strlen(anchored);
    const size_t room = LONGEST_PATH - length;
    return (size_t)snprintf(anchored + length, room, "/%s", path) < room ? 0 : -ENAMETOOLONG;
}

size_t entry_root_length(const char *path)
{
    return *path == '/';
}

bool entry_needs_slash(const char *directory)
{
    return directory[strlen(directory) - 1] != '/';
}

int entry_compare_names(const char *one, const char *other)
{
    return strcmp(one, other);
}
