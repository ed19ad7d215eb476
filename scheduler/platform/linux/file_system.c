#include "scheduler/platform/posix/files/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "scheduler/platform/linux/newer_calls.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/system_calls.h"

const int open_to_search = O_PATH;
const char *const working_directory_shortcut = "/proc/self/cwd";

static const char acl[] = "system.posix_acl_access";
static const char user_prefix[] = "user.";

struct attributes {
    char names[XATTR_LIST_MAX];
    char value[XATTR_SIZE_MAX];
};

/* The calls on attributes take an open file or a path, but no directory to start from. */
struct original {
    int fd; /* If it is negative, the path is used. */
    const char *path;
};

static ssize_t list_attributes(struct original from, char *names, size_t size)
{
    return RETRYING(from.fd < 0 ? listxattr(from.path, names, size)
                                : flistxattr(from.fd, names, size));
}

static int copy_attribute(int fd, struct original from, const char *name, struct attributes *room)
{
    const ssize_t size =
        RETRYING(from.fd < 0 ? getxattr(from.path, name, room->value, sizeof room->value)
                             : fgetxattr(from.fd, name, room->value, sizeof room->value));
    return size < 0 ? -errno : ERROR_OF(fsetxattr(fd, name, room->value, (size_t)size, 0));
}

static int copy_listed(int fd, struct original from, struct attributes *room, bool *has_same_acl)
{
    const ssize_t size = list_attributes(from, room->names, sizeof room->names);
    int error = size < 0 ? -errno : 0;
    *has_same_acl = !error;
    for (ssize_t at = 0; at < size && !is_trouble(error);
         at += (ssize_t)strlen(room->names + at) + 1) {
        const char *name = room->names + at;
        const bool is_acl = strcmp(name, acl) == 0;
        if (is_acl || strncmp(name, user_prefix, sizeof user_prefix - 1) == 0)
            error = copy_attribute(fd, from, name, room);
        if (is_acl)
            *has_same_acl = !error;
    }
    return only_trouble(error);
}

static int copy_attributes(int fd, struct original from, bool *has_same_acl)
{
    /* The new file may have got the directory's default ACL. */
    int error = only_trouble(ERROR_OF(fremovexattr(fd, acl)));
    if (error)
        return error;
    const ssize_t any = list_attributes(from, NULL, 0);
    if (any <= 0) {
        *has_same_acl = any == 0 || errno == ENOTSUP;
        return any == 0 ? 0 : only_trouble(-errno);
    }
    struct attributes *room = malloc(sizeof *room);
    error = room ? copy_listed(fd, from, room, has_same_acl) : -ENOMEM;
    free(room);
    return error;
}

int file_copy_attributes(int fd, struct place place, bool *has_same_acl)
{
    if (place.base == AT_FDCWD || place.text[0] == '/')
        return copy_attributes(fd, (struct original){-1, place.text}, has_same_acl);
    /* The path through /proc serves for a file that we may not read. */
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", place.base, place.text);
    const int original = place_open(place, O_RDONLY | O_NONBLOCK, 0);
    const int error = copy_attributes(fd, (struct original){original, path}, has_same_acl);
    if (original >= 0)
        close(original);
    return error;
}

static int describe_system(struct place place, struct statfs *system)
{
    if (place.base == AT_FDCWD)
        return ERROR_OF(statfs(place.text, system));
    const int fd = place_open(place, O_PATH, 0);
    if (fd < 0)
        return fd;
    const int error = ERROR_OF(fstatfs(fd, system));
    close(fd);
    return error;
}

static bool is_kernels_own(const struct statfs *system)
{
    switch (system->f_type) {
    case PROC_SUPER_MAGIC:
    case SYSFS_MAGIC:
    case CGROUP_SUPER_MAGIC:
    case CGROUP2_SUPER_MAGIC:
    case DEBUGFS_MAGIC:
    case TRACEFS_MAGIC:
        return true;
    default:
        return false;
    }
}

int directory_is_kernels(struct place directory, bool *is_kernels)
{
    struct statfs system = {0};
    const int error = describe_system(directory, &system);
    *is_kernels = !error && is_kernels_own(&system);
    return only_trouble(error);
}

bool place_is_mount(struct place place)
{
    struct statx status;
    return RETRYING(statx(place.base, place.text, AT_SYMLINK_NOFOLLOW, 0, &status)) == 0 &&
           status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
}

int place_rename_to_new(struct place from, struct place to)
{
    if (RETRYING(renameat2(from.base, from.text, to.base, to.text, RENAME_NOREPLACE)) == 0)
        return 0;
    /* Some file systems, such as NFS, cannot check and rename in one step. */
    return errno == EINVAL ? -ENOTSUP : -errno;
}

/* A network file system answers this from its cache. */
bool directory_find_key(int fd, struct directory_key *key)
{
    struct statx status;
    if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO | MOUNT_ID_MASK, &status) != 0)
        return false;
    *key = (struct directory_key){makedev(status.stx_dev_major, status.stx_dev_minor),
                                  status.stx_ino, MOUNT_ID(status)};
    return true;
}

bool descriptor_name(int fd, struct path *name)
{
    snprintf(name->text, sizeof name->text, "/proc/self/fd/%d", fd);
    return true;
}

bool terminal_is_master(int fd)
{
    char name[64];
    return isatty(fd) && ptsname_r(fd, name, sizeof name) == 0;
}

bool descriptor_path(int fd, struct path *path)
{
    struct path link;
    descriptor_name(fd, &link);
    const ssize_t length = readlink(link.text, path->text, sizeof path->text - 1);
    path->text[length > 0 ? length : 0] = '\0';
    return path->text[0] == '/';
}

int descriptor_identity(int fd, struct file_identity *identity)
{
    struct statx status = {0};
    const int error = ERROR_OF(statx(fd, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status));
    *identity = (struct file_identity){
        makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino,
        (uint64_t)status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec};
    return only_trouble(error);
}

int stand_in_open(int fd)
{
    const int stand_in = epoll_create1(EPOLL_CLOEXEC);
    if (stand_in < 0)
        return -errno;
    if (epoll_ctl(stand_in, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN}) == 0)
        return stand_in;
    const int error = -errno;
    close(stand_in);
    return error;
}

void stand_in_rest(int stand_in)
{
    (void)stand_in;
}

void stand_in_close(int stand_in)
{
    close(stand_in);
}

int file_sync(int fd)
{
    return ERROR_OF(fsync(fd));
}

static int sync_whole(int fd)
{
    return ERROR_OF(syncfs(fd));
}

int (*const file_system_sync)(int fd) = sync_whole;
