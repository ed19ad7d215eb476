/* Giving a new file the access rights of the one that it replaces. */
#ifndef WEBAPI_FS_FILE_ACCESS_H
#define WEBAPI_FS_FILE_ACCESS_H

#include <sys/stat.h>

/* Copies the owner, group, mode, ACL and user attributes of the file at `path`, as far as the
 * process and the file system allow. What cannot be copied never gives anyone more access. */
void file_inherit_access(int fd, const char *path, const struct stat *old);

#endif
