/* What the code in this folder needs to be told about each system's file systems. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILE_SYSTEM_H
#define SCHEDULER_PLATFORM_POSIX_FILE_SYSTEM_H

#include <stdbool.h>
#include <sys/stat.h>

/* Copies the owner, group, mode, ACL and user attributes of the file at `path` to the file `fd`, as
 * far as the process and the file system allow. What cannot be copied never gives anyone more
 * access. */
void file_inherit_access(int fd, const char *path, const struct stat *old);

/* True if the kernel makes up the directory's files, as it does in /proc and /sys. */
bool directory_is_kernels(const char *directory);

#endif
