/* What copying needs of a writer, beyond the door's calls. */
#ifndef SCHEDULER_PLATFORM_POSIX_FILES_FILE_STORE_H
#define SCHEDULER_PLATFORM_POSIX_FILES_FILE_STORE_H

#include "scheduler/platform/posix/files/file_system.h"

struct file_writer {
    int fd;
    enum {
        SINK_PLAIN,
        SINK_HIDDEN, /* a file that nobody sees until it is whole */
        SINK_SOCKET,
        SINK_SHARED_DEVICE /* Its flags are not ours, so it may block. */
    } sink;
    /* The rest is for a replacement. */
    bool never_replaces;
    bool has_old;
    struct stat old; /* The new file gets this owner, group and mode. */
    int base;
    struct path target, temporary;
};

/* As file_writer_open. `new_mode` is for a file that does not exist yet. */
int writer_open_at(struct file_writer **opened, struct place place, enum file_write_mode mode,
                   mode_t new_mode, struct file_change *change);

/* Copies the owner, group and mode in `old`, and the ACL and user attributes of the file at
 * `place`, to the file `fd`, as far as the process and the system allow. What is seen and cannot be
 * copied never gives anyone more access. Returns 0, or the error code of any trouble. */
int file_inherit_access(int fd, struct place place, const struct stat *old);

/* Makes a rename to `target` survive a crash. Returns 0, or the error code of any trouble. */
int sync_directory(struct place target);

/* Closes a file that was written. Returns `error`, or else what the closing says of the writes. */
int close_written(int fd, int error);

#endif
