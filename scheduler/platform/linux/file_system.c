#include "scheduler/platform/posix/file_system.h"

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
    return from.fd < 0 ? listxattr(from.path, names, size) : flistxattr(from.fd, names, size);
}

static bool copy_attribute(int fd, struct original from, const char *name, struct attributes *room)
{
    const ssize_t size = from.fd < 0 ? getxattr(from.path, name, room->value, sizeof room->value)
                                     : fgetxattr(from.fd, name, room->value, sizeof room->value);
    return size >= 0 && fsetxattr(fd, name, room->value, (size_t)size, 0) == 0;
}

/* Returns whether the new file has the old one's ACL, or neither has any. */
static bool copy_attributes(int fd, struct original from)
{
    fremovexattr(fd, acl); /* The new file may have got the directory's default ACL. */
    const ssize_t any = list_attributes(from, NULL, 0);
    if (any <= 0)
        return any == 0 || errno == ENOTSUP;
    struct attributes *room = malloc(sizeof *room);
    const ssize_t size = room ? list_attributes(from, room->names, sizeof room->names) : -1;
    bool has_same_acl = size >= 0;
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(room->names + at) + 1) {
        const char *name = room->names + at;
        if (strcmp(name, acl) == 0)
            has_same_acl = copy_attribute(fd, from, name, room);
        else if (strncmp(name, user_prefix, sizeof user_prefix - 1) == 0)
            copy_attribute(fd, from, name, room);
    }
    free(room);
    return has_same_acl;
}

static bool copy_attributes_at(int fd, struct place place)
{
    if (place.base == AT_FDCWD || place.text[0] == '/')
        return copy_attributes(fd, (struct original){-1, place.text});
    /* The path through /proc serves for a file that we may not read. */
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", place.base, place.text);
    const int original = place_open(place, O_RDONLY | O_NONBLOCK, 0);
    const bool has_same_acl = copy_attributes(fd, (struct original){original, path});
    if (original >= 0)
        close(original);
    return has_same_acl;
}

void file_inherit_access(int fd, struct place place, const struct stat *old)
{
    mode_t mode = old->st_mode & ALLPERMS;
    const bool has_same_group = fchown(fd, (uid_t)-1, old->st_gid) == 0;
    const bool has_same_acl = copy_attributes_at(fd, place);
    /* With another group or ACL, a user may fall under other bits of the mode than before. So the
     * group and the others keep only the rights that every such user had. */
    if (!has_same_group || !has_same_acl) {
        const mode_t shared = has_same_acl ? mode & mode >> 3 & S_IRWXO : 0;
        mode = (mode & ~(mode_t)(S_ISGID | S_IRWXG | S_IRWXO)) | shared << 3 | shared;
    }
    if (fchown(fd, old->st_uid, (gid_t)-1) != 0)
        mode &= ~(mode_t)S_ISUID;
    fchmod(fd, mode);
}

static bool describe_system(struct place place, struct statfs *system)
{
    if (place.base == AT_FDCWD)
        return statfs(place.text, system) == 0;
    const int fd = place_open(place, O_PATH, 0);
    if (fd < 0)
        return false;
    const bool is_known = fstatfs(fd, system) == 0;
    close(fd);
    return is_known;
}

bool directory_is_kernels(struct place directory)
{
    struct statfs system;
    if (!describe_system(directory, &system))
        return false;
    switch (system.f_type) {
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

bool place_is_mount(struct place place)
{
    struct statx status;
    return statx(place.base, place.text, AT_SYMLINK_NOFOLLOW, 0, &status) == 0 &&
           status.stx_attributes & STATX_ATTR_MOUNT_ROOT;
}

int place_rename(struct place from, struct place to, bool keep_existing)
{
    if (keep_existing) {
        if (renameat2(from.base, from.text, to.base, to.text, RENAME_NOREPLACE) == 0)
            return 0;
        if (errno != EINVAL)
            return -errno;
        /* Some file systems, such as NFS, cannot check and rename in one step. */
        struct stat status;
        if (place_stat(to, &status, AT_SYMLINK_NOFOLLOW) == 0)
            return -EEXIST;
    }
    return renameat(from.base, from.text, to.base, to.text) == 0 ? 0 : -errno;
}

int place_hold_directory(struct place *place)
{
    struct path directory;
    const int error = path_beside(place->text, ".", &directory);
    const int fd =
        error ? error : place_open((struct place){place->base, directory.text}, O_PATH, 0);
    if (fd < 0)
        return fd;
    *place = (struct place){fd, path_name(place->text)};
    return 0;
}

bool descriptor_path(int fd, struct path *path)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const ssize_t length = readlink(link, path->text, sizeof path->text - 1);
    path->text[length > 0 ? length : 0] = '\0';
    return path->text[0] == '/';
}

struct file_identity descriptor_identity(int fd)
{
    struct statx status = {0};
    statx(fd, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status);
    return (struct file_identity){
        makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino,
        (uint64_t)status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec};
}

int descriptor_stand_in(int fd)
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

int file_system_sync(int fd)
{
    return syncfs(fd) == 0 ? 0 : -errno;
}
