/* What the code in this folder needs to be told about each system's file systems. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILE_SYSTEM_H
#define SCHEDULER_PLATFORM_POSIX_FILE_SYSTEM_H

#include <stdbool.h>
#include <sys/stat.h>

#include "scheduler/platform/files.h"
#include "scheduler/platform/posix/path.h"

/* Where a pinned path leads. It is valid until the path is released. */
struct place place_of(const struct file_path *path);

/* Copies the owner, group and mode in `old`, and the ACL and user attributes of the file at
 * `place`, to the file `fd`, as far as the process and the file system allow. What cannot be copied
 * never gives anyone more access. */
void file_inherit_access(int fd, struct place place, const struct stat *old);

/* True if the kernel makes up the directory's files, as it does in /proc and /sys. */
bool directory_is_kernels(struct place directory);

/* True if something is mounted right there. A link is not followed. */
bool place_is_mount(struct place place);

/* As renameat, but with `keep_existing` it gives -EEXIST rather than replace anything. */
int place_rename(struct place from, struct place to, bool keep_existing);

/* Opens the directory that holds the place, and makes the place start from there. It then stays the
 * same whatever happens on the way to it. Close its `base` unless this fails. */
int place_hold_directory(struct place *place);

struct file_identity descriptor_identity(int fd);

/* Stores the path that an open file has now. Returns false if the system cannot tell. */
bool descriptor_path(int fd, struct path *path);

/* Returns a new descriptor that is readable whenever `fd` is, or an error code. Watching it leaves
 * the flags of `fd` alone. */
int descriptor_stand_in(int fd);

/* Puts on disk all that has been written to the file system that holds `fd`. */
int file_system_sync(int fd);

#endif
