/* Hearing that a file has changed, or an entry of a directory. */
#ifndef SCHEDULER_PLATFORM_FILE_WATCHER_H
#define SCHEDULER_PLATFORM_FILE_WATCHER_H

#include "scheduler/platform/poller.h"

struct file_watcher;

/* `entry` names what has changed in a watched directory. It is NULL if the change is to the watched
 * path itself, or if the system cannot tell. */
typedef void file_change_fn(void *data, const char *entry);

/* Watches whatever has the name `path`, which need not exist yet. It does not report the temporary
 * files of file_store, and does not keep the poller alive. Returns 0 or an error code, which is
 * -ENOSPC at the system's limit on watches. */
int file_watcher_open(struct poller *poller, const char *path, file_change_fn *fn, void *data,
                      struct file_watcher **opened);

/* Frees the watcher. Its function is not called again. */
void file_watcher_close(struct file_watcher *watcher);

#endif
