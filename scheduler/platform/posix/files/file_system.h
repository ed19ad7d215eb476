/* What the code in this folder needs to be told about each system's file systems. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILES_FILE_SYSTEM_H
#define SCHEDULER_PLATFORM_POSIX_FILES_FILE_SYSTEM_H

#include <stdbool.h>
#include <sys/stat.h>

#include "scheduler/platform/files.h"
#include "scheduler/platform/posix/files/path.h"

/* Where a pinned path leads. It is valid until the path is released. This folder defines it. */
struct place place_of(const struct file_path *path);

/* Tells the directories that a path may start from apart, even two mounts of the same one. */
struct directory_key {
    uint64_t device, inode, mount;
};

/* `fd` may be AT_FDCWD. Returns false if it fails. */
bool directory_find_key(int fd, struct directory_key *key);

/* A path to the working directory that does not pass through those above it, or NULL. */
extern const char *const working_directory_shortcut;

/* Copies the ACL and user attributes of the file at `place` to the file `fd`, where the system has
 * calls for that. Stores false if the two may have different ACLs. Returns 0, or the error code of
 * any trouble. */
int file_copy_attributes(int fd, struct place place, bool *has_same_acl);

/* Stores whether the kernel makes up the directory's files, as it does in /proc and /sys. Returns
 * 0, or the error code of any trouble. */
int directory_is_kernels(struct place directory, bool *is_kernels);

/* True if something is mounted right there. A link is not followed. */
bool place_is_mount(struct place place);

/* As renameat, but gives -EEXIST rather than replace anything. Gives -ENOTSUP if that cannot be
 * made sure of. */
int place_rename_to_new(struct place from, struct place to);

/* Stores all zero if the system will not tell. Returns 0, or the error code of any trouble. */
int descriptor_identity(int fd, struct file_identity *identity);

/* Stores the path that an open file has now. Returns false if the system cannot tell. */
bool descriptor_path(int fd, struct path *path);

/* Stores a name that opens the same stream again, with flags of its own. Returns false if there is
 * none. `fd` is neither a socket nor a terminal's master side. */
bool descriptor_name(int fd, struct path *name);

/* The name of a terminal's master side would make a new terminal. */
bool terminal_is_master(int fd);

/* Returns a new descriptor that becomes readable when `fd` does, or an error code. Watching it
 * leaves the flags of `fd` alone. It may stay readable until stand_in_rest is called, and must be
 * closed before `fd` is. */
int stand_in_open(int fd);
void stand_in_rest(int stand_in);
void stand_in_close(int stand_in);

/* As fsync, but the drive's own cache is flushed too. Returns 0 or an error code. */
int file_sync(int fd);

/* Puts on disk all that has been written to the file system that holds `fd`, and returns 0 or an
 * error code. It is NULL if the system cannot wait for that. */
extern int (*const file_system_sync)(int fd);

#endif
