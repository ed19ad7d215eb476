/* Copying files and trees, and moving them to another volume. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_FILES_FILE_COPY_H
#define SCHEDULER_PLATFORM_WINDOWS_FILES_FILE_COPY_H

#include "scheduler/platform/windows/files/entry.h"

/* Does what entry_rename would, by copying and removing. */
int move_by_copying(const struct path *from, const struct path *to, bool never_replace,
                    struct file_change *change);

#endif
