#include "scheduler/platform/posix/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/platform/posix/file_system.h"

enum {
    MAX_LINKS = 40 /* This is Linux's own limit. */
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

static bool is_in_kernels_directory(const char *path)
{
    struct path directory;
    return path_beside(path, ".", &directory) == 0 && directory_is_kernels(directory.text);
}

int path_follow_links(const char *path, struct path *target, bool *is_kernels)
{
    int error = *path ? path_beside("", path, target) : -ENOENT;
    for (int links = 0; !error; links++) {
        if (is_kernels) {
            *is_kernels = is_in_kernels_directory(target->text);
            if (*is_kernels)
                return 0;
        }
        struct path link;
        const ssize_t length = readlink(target->text, link.text, sizeof link.text - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : -errno;
        link.text[length] = '\0';
        const struct path from = *target;
        error = links < MAX_LINKS ? path_beside(from.text, link.text, target) : -ELOOP;
    }
    return error;
}
