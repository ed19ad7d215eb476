/* Copying files and trees, and moving them to another file system. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILES_FILE_COPY_H
#define SCHEDULER_PLATFORM_POSIX_FILES_FILE_COPY_H

#include "scheduler/platform/posix/files/file_system.h"

/* Does what a rename would, by copying and removing. Neither place ends in a slash, and `source`
 * describes `from` itself, not what it links to. */
int move_by_copying(struct place from, const struct stat *source, struct place to,
                    bool never_replace, struct file_change *change);

#endif
