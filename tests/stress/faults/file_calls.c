/* The system's calls on files, and the faults that each can have. On a file system such as FUSE or
 * CIFS, any of them may be interrupted. */
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "wrapped.h"

enum {
    ON_FILE = BAD_DISK | NO_MEMORY | INTERRUPTED,
    ON_PATH = ON_FILE | DENIED,
    NEW_ENTRY = ON_PATH | NO_SPACE,
};

static unsigned on_path(const char *path, unsigned possible)
{
    /* The kernel makes these up by itself. */
    const bool is_made_up = strncmp(path, "/proc/", strlen("/proc/")) == 0 ||
                            strncmp(path, "/dev/", strlen("/dev/")) == 0;
    return is_made_up ? NO_MEMORY : possible;
}

MAY_FAIL(stat64, on_path(path, ON_PATH), (const char *path, struct stat64 *status), (path, status))
MAY_FAIL(lstat64, on_path(path, ON_PATH), (const char *path, struct stat64 *status), (path, status))
MAY_FAIL(fstatat64, on_path(path, ON_PATH),
         (int base, const char *path, struct stat64 *status, int flags),
         (base, path, status, flags))
MAY_FAIL(statx, *path ? ON_PATH : ON_FILE,
         (int base, const char *path, int flags, unsigned mask, struct statx *status),
         (base, path, flags, mask, status))
MAY_FAIL(statfs64, on_path(path, ON_PATH), (const char *path, struct statfs64 *system),
         (path, system))
MAY_FAIL(fstatfs64, ON_FILE, (int fd, struct statfs64 *system), (fd, system))
MAY_FAIL(access, ON_PATH, (const char *path, int mode), (path, mode))
MAY_FAIL(faccessat, ON_PATH, (int base, const char *path, int mode, int flags),
         (base, path, mode, flags))
MAY_GIVE(readlink, ssize_t, -1, on_path(path, ON_PATH), (const char *path, char *text, size_t room),
         (path, text, room))
MAY_GIVE(readlinkat, ssize_t, -1, on_path(path, ON_PATH),
         (int base, const char *path, char *text, size_t room), (base, path, text, room))
MAY_GIVE(getcwd, char *, NULL, NO_MEMORY, (char *text, size_t room), (text, room))
MAY_GIVE(opendir, DIR *, NULL, NEW_DESCRIPTOR, (const char *path), (path))
MAY_GIVE(fdopendir, DIR *, NULL, ON_FILE, (int fd), (fd))
MAY_GIVE(readdir64, struct dirent64 *, NULL, ON_FILE, (DIR * stream), (stream))
MAY_GIVE(fopen64, FILE *, NULL, NEW_DESCRIPTOR, (const char *path, const char *mode), (path, mode))

MAY_FAIL(mkdirat, NEW_ENTRY, (int base, const char *path, mode_t mode), (base, path, mode))
MAY_FAIL(symlinkat, NEW_ENTRY, (const char *text, int base, const char *path), (text, base, path))
MAY_FAIL(unlink, ON_PATH, (const char *path), (path))
MAY_FAIL(unlinkat, ON_PATH, (int base, const char *path, int flags), (base, path, flags))
MAY_FAIL(ftruncate64, BAD_DISK | INTERRUPTED, (int fd, off64_t size), (fd, size))

MAY_FAIL(fchmod, ON_FILE, (int fd, mode_t mode), (fd, mode))
MAY_FAIL(fchmodat, ON_PATH, (int base, const char *path, mode_t mode, int flags),
         (base, path, mode, flags))
MAY_FAIL(fchown, ON_FILE, (int fd, uid_t user, gid_t group), (fd, user, group))
MAY_FAIL(fchownat, ON_FILE, (int base, const char *path, uid_t user, gid_t group, int flags),
         (base, path, user, group, flags))
MAY_FAIL(futimens, ON_FILE, (int fd, const struct timespec times[2]), (fd, times))
MAY_FAIL(utimensat, ON_FILE,
         (int base, const char *path, const struct timespec times[2], int flags),
         (base, path, times, flags))
MAY_GIVE(listxattr, ssize_t, -1, ON_FILE, (const char *path, char *names, size_t room),
         (path, names, room))
MAY_GIVE(flistxattr, ssize_t, -1, ON_FILE, (int fd, char *names, size_t room), (fd, names, room))
MAY_GIVE(getxattr, ssize_t, -1, ON_FILE,
         (const char *path, const char *name, void *value, size_t room), (path, name, value, room))
MAY_GIVE(fgetxattr, ssize_t, -1, ON_FILE, (int fd, const char *name, void *value, size_t room),
         (fd, name, value, room))
MAY_FAIL(fsetxattr, ON_FILE, (int fd, const char *name, const void *value, size_t size, int flags),
         (fd, name, value, size, flags))
MAY_FAIL(fremovexattr, ON_FILE, (int fd, const char *name), (fd, name))

static unsigned faults_of_opening(const char *path, int flags)
{
    /* The kernel already holds these two, and is asked nothing about them. */
    if (flags & O_PATH && (strcmp(path, "/") == 0 || strcmp(path, ".") == 0))
        return NEW_DESCRIPTOR;
    return NEW_DESCRIPTOR | on_path(path, flags & O_CREAT ? NEW_ENTRY : ON_PATH);
}

WRAP(openat64, int, (int base, const char *path, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (!strike("openat", faults_of_opening(path, flags)))
        return __real_openat64(base, path, flags, mode);
    if (strcmp(path, "/proc/self/mountinfo") == 0)
        note_loss(); /* A watch would not hear of mounts. */
    return -1;
}

WRAP(open64, int, (const char *path, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return __wrap_openat64(AT_FDCWD, path, flags, mode);
}

WRAP(renameat2, int, (int from_base, const char *from, int to_base, const char *to, unsigned flags))
{
    if (strike("renameat", NEW_ENTRY))
        return -1;
    if (!strstr(from, ABROAD) == !strstr(to, ABROAD))
        return __real_renameat2(from_base, from, to_base, to, flags);
    errno = EXDEV;
    return -1;
}

WRAP(renameat, int, (int from_base, const char *from, int to_base, const char *to))
{
    return __wrap_renameat2(from_base, from, to_base, to, 0);
}

WRAP(fstat64, int, (int fd, struct stat64 *status))
{
    if (__real_fstat64(fd, status) != 0)
        return -1;
    const bool is_on_disk = S_ISREG(status->st_mode) || S_ISDIR(status->st_mode);
    return strike("fstat", is_on_disk ? ON_FILE : 0) ? -1 : 0;
}

/* Nothing here can see the disk itself, so these two do not wait for it. */

WRAP(fsync, int, (int fd))
{
    const enum fault fault = strike("fsync", BAD_DISK | NO_SPACE | INTERRUPTED);
    struct stat64 status;
    if (fault && fault != INTERRUPTED && __real_fstat64(fd, &status) == 0 &&
        S_ISREG(status.st_mode))
        note_loss();
    if (fault == BAD_DISK)
        note_failed_sync();
    return fault ? -1 : 0;
}

WRAP(syncfs, int, (int fd))
{
    if (!strike("syncfs", BAD_DISK | NO_SPACE))
        return 0;
    note_loss();
    return -1;
}
