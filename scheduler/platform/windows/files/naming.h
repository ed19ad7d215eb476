/* Taking an entry's name away, or giving it another. A link is never followed. Each call that
 * returns an int returns 0 or an error code. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_FILES_NAMING_H
#define SCHEDULER_PLATFORM_WINDOWS_FILES_NAMING_H

#include "scheduler/platform/windows/files/entry.h"

/* Removes a file, a link or an empty directory, even a read-only one. It does not wait. */
int entry_unlink_now(const struct path *path);

/* The same, but it waits a little for a program that holds the entry. With `was_emptied` it also
 * waits for a directory's removed entries, which stay until their last handles close. */
int entry_unlink(const struct path *path, bool was_emptied, struct file_change *change);

/* As POSIX's rename, but with `never_replace` it gives -EEXIST rather than replace anything. It
 * waits a little for a program that holds either entry. */
int entry_rename(const struct path *from, const struct path *to, bool never_replace,
                 struct file_change *change);

#endif
