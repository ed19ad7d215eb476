#include "scheduler/platform/posix/file_system.h"

#include <errno.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char acl[] = "system.posix_acl_access";
static const char user_prefix[] = "user.";

struct attributes {
    char names[XATTR_LIST_MAX];
    char value[XATTR_SIZE_MAX];
};

static bool copy_attribute(int fd, const char *path, const char *name, struct attributes *room)
{
    const ssize_t size = getxattr(path, name, room->value, sizeof room->value);
    return size >= 0 && fsetxattr(fd, name, room->value, (size_t)size, 0) == 0;
}

/* Returns whether the new file has the old one's ACL, or neither has any. */
static bool copy_attributes(int fd, const char *path)
{
    fremovexattr(fd, acl); /* The new file may have got the directory's default ACL. */
    const ssize_t any = listxattr(path, NULL, 0);
    if (any <= 0)
        return any == 0 || errno == ENOTSUP;
    struct attributes *room = malloc(sizeof *room);
    const ssize_t size = room ? listxattr(path, room->names, sizeof room->names) : -1;
    bool has_same_acl = size >= 0;
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(room->names + at) + 1) {
        const char *name = room->names + at;
        if (strcmp(name, acl) == 0)
            has_same_acl = copy_attribute(fd, path, name, room);
        else if (strncmp(name, user_prefix, sizeof user_prefix - 1) == 0)
            copy_attribute(fd, path, name, room);
    }
    free(room);
    return has_same_acl;
}

void file_inherit_access(int fd, const char *path, const struct stat *old)
{
    mode_t mode = old->st_mode & ALLPERMS;
    const bool has_same_group = fchown(fd, (uid_t)-1, old->st_gid) == 0;
    const bool has_same_acl = copy_attributes(fd, path);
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

bool directory_is_kernels(const char *directory)
{
    struct statfs system;
    if (statfs(directory, &system) != 0)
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
