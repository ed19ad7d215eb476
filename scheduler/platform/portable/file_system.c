#include "scheduler/platform/posix/files/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "scheduler/platform/common/file_hash.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/system_calls.h"

#ifdef O_SEARCH
const int open_to_search = O_SEARCH;
#else
const int open_to_search = O_RDONLY;
#endif

const char *const working_directory_shortcut = NULL;

/* sync need not wait for the disk. */
int (*const file_system_sync)(int fd) = NULL;

bool directory_find_key(int fd, struct directory_key *key)
{
    struct stat status;
    if ((fd == AT_FDCWD ? stat(".", &status) : fstat(fd, &status)) != 0)
        return false;
    *key = (struct directory_key){.device = (uint64_t)status.st_dev, .inode = status.st_ino};
    return true;
}

/* POSIX has no calls for ACLs or attributes, so they are neither seen nor copied. */
int file_copy_attributes(int fd, struct place place, bool *has_same_acl)
{
    (void)fd;
    (void)place;
    *has_same_acl = true;
    return 0;
}

int directory_is_kernels(struct place directory, bool *is_kernels)
{
    *is_kernels = directory_names_descriptors(directory);
    return 0;
}

/* Only a directory from another file system than its parent's can be told. */
bool place_is_mount(struct place place)
{
    struct stat status;
    struct stat parent;
    struct path above;
    return place_stat(place, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
           snprintf(above.text, sizeof above.text, "%s/..", place.text) < PATH_MAX &&
           place_stat((struct place){place.base, above.text}, &parent, 0) == 0 &&
           parent.st_dev != status.st_dev;
}

/* A hard link never replaces anything. A directory cannot have one, nor can a file on FAT. */
int place_rename_to_new(struct place from, struct place to)
{
    struct stat status;
    if (place_stat(from, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
        return -ENOTSUP;
    if (RETRYING(linkat(from.base, from.text, to.base, to.text, 0)) != 0)
        return errno == EEXIST ? -EEXIST : -ENOTSUP;
    const int error = ERROR_OF(unlinkat(from.base, from.text, 0));
    if (error)
        RETRYING(unlinkat(to.base, to.text, 0));
    return error;
}

int descriptor_identity(int fd, struct file_identity *identity)
{
    struct stat status = {0};
    const int error = ERROR_OF(fstat(fd, &status));
    *identity = (struct file_identity){.volume = (uint64_t)status.st_dev, .number = status.st_ino};
#ifdef st_birthtime
    identity->birth = mix((uint64_t)status.st_birthtime, status.st_gen);
#endif
    return only_trouble(error);
}

bool descriptor_path(int fd, struct path *path)
{
#ifdef F_GETPATH
    return fcntl(fd, F_GETPATH, path->text) == 0;
#else
    char link[32];
    snprintf(link, sizeof link, "/dev/fd/%d", fd);
    return realpath(link, path->text) != NULL;
#endif
}

/* Opening a name in /dev/fd may only copy the descriptor, flags and all. */
bool descriptor_name(int fd, struct path *name)
{
    return ttyname_r(fd, name->text, sizeof name->text) == 0;
}

/* The name is not read, so it does no harm that threads share its buffer. */
bool terminal_is_master(int fd)
{
    return isatty(fd) && ptsname(fd) != NULL;
}

int file_sync(int fd)
{
#ifdef F_FULLFSYNC
    if (fcntl(fd, F_FULLFSYNC) == 0)
        return 0;
#endif
#ifdef __EMSCRIPTEN__
    /* Its fsync would stop the loop until a whole mount had been stored. */
    (void)fd;
    return 0;
#else
    return ERROR_OF(fsync(fd));
#endif
}
