/* In an old Emscripten these calls warn, refuse their flags or throw, where the plain ones work.
 * Like all that the library does not export, the definitions here serve only itself. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/platform/posix/files/path.h"

/* Returns `text` as seen from the working directory, or "", which every call refuses. */
static const char *joined(int base, const char *text, struct path *path)
{
    if (base == AT_FDCWD || text[0] == '/')
        return text;
    char link[32];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", base);
    const ssize_t length = readlink(link, path->text, sizeof path->text);
    if (length < 0 || (size_t)length + strlen(text) + sizeof "/" > sizeof path->text)
        return "";
    (void)snprintf(path->text + length, sizeof path->text - (size_t)length, "/%s", text);
    return path->text;
}

#define JOINED(base, text) joined(base, text, &(struct path){0})

/* NOLINTBEGIN(misc-unused-parameters): a page has one user, and no flag matters. */

int faccessat(int base, const char *text, int mode, int flags)
{
    return access(JOINED(base, text), mode);
}

int fchmodat(int base, const char *text, mode_t mode, int flags)
{
    return chmod(JOINED(base, text), mode);
}

int fchownat(int base, const char *text, uid_t user, gid_t group, int flags)
{
    return 0;
}

/* NOLINTEND(misc-unused-parameters) */

ssize_t readlinkat(int base, const char *text, char *target, size_t room)
{
    return readlink(JOINED(base, text), target, room);
}

int renameat(int from_base, const char *from, int to_base, const char *to)
{
    return rename(JOINED(from_base, from), JOINED(to_base, to));
}

int symlinkat(const char *target, int base, const char *text)
{
    return symlink(target, JOINED(base, text));
}
