/* Writing a file piece by piece: replacing it atomically, or in place. */
#include "scheduler/platform/posix/files/file_store.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/system_calls.h"
#include "scheduler/platform/posix/waiting.h"

/* Each write and each wait is bounded, so that an abort is soon noticed. */
enum {
    LARGEST_WRITE = 4 << 20,
    LARGEST_BLOCKING_WRITE = 1, /* A terminal that has room promises no more than this. */
    DEVICE_WAIT_MS = 50,
};

enum {
    NEW_FILE_MODE = 0666
};

static const char mounted_alone[] = "it is a mount point, so it cannot be replaced atomically";

int file_inherit_access(int fd, struct place place, const struct stat *old)
{
    mode_t mode = old->st_mode & MODE_BITS;
    int error = ERROR_OF(fchown(fd, (uid_t)-1, old->st_gid));
    const bool has_same_group = !error;
    bool has_same_acl = false;
    if (!is_trouble(error))
        error = file_copy_attributes(fd, place, &has_same_acl);
    if (error)
        return error;
    /* With another group or ACL, a user may fall under other bits of the mode than before. So the
     * group and the others keep only the rights that every such user had. */
    if (!has_same_group || !has_same_acl) {
        const mode_t shared = has_same_acl ? mode & mode >> 3 & S_IRWXO : 0;
        mode = (mode & ~(mode_t)(S_ISGID | S_IRWXG | S_IRWXO)) | shared << 3 | shared;
    }
    error = ERROR_OF(fchown(fd, old->st_uid, (gid_t)-1));
    if (error)
        mode &= ~(mode_t)S_ISUID;
    return is_trouble(error) ? error : only_trouble(ERROR_OF(fchmod(fd, mode)));
}

int sync_directory(struct place target)
{
    struct path directory;
    if (path_beside(target.text, ".", &directory) != 0)
        return 0;
    const int fd = place_open((struct place){target.base, directory.text}, O_RDONLY, 0);
    if (fd < 0)
        return only_trouble(fd);
    const int error = file_sync(fd);
    close(fd);
    return only_trouble(error); /* Not every file system can sync a directory. */
}

/* Each of the open_ functions returns a descriptor or an error code. */

static int open_replacement(struct file_writer *writer, mode_t new_mode, struct file_change *change)
{
    const struct place target = {writer->base, writer->target.text};
    if (writer->has_old && place_is_mount(target))
        return refuse(change, -EBUSY, mounted_alone);
    /* A rename would replace even a read-only file, so the right to write is checked first. */
    if (writer->has_old && RETRYING(faccessat(target.base, target.text, W_OK, AT_EACCESS)) != 0)
        return -errno;
    writer->sink = SINK_HIDDEN;
    /* mkstemp would ignore the umask, and the directory's default permissions. */
    for (;;) {
        const int error = name_temporary(target.text, &writer->temporary);
        if (error)
            return error;
        const int fd =
            place_open((struct place){target.base, writer->temporary.text},
                       O_WRONLY | O_CREAT | O_EXCL, writer->has_old ? S_IRUSR | S_IWUSR : new_mode);
        if (fd != -EEXIST)
            return fd;
    }
}

/* `held` is the descriptor of ours that the place names. A device is opened anew if it can be, so
 * that it need not block. A file is not: it would have a second offset, and the program's next
 * output would overwrite what we write. */
static int open_held(struct file_writer *writer, int held)
{
    if (!S_ISREG(writer->old.st_mode)) {
        const int fd = descriptor_reopen(held, &writer->old, O_WRONLY | O_NONBLOCK);
        if (fd >= 0)
            return fd;
        writer->sink = S_ISSOCK(writer->old.st_mode) ? SINK_SOCKET : SINK_SHARED_DEVICE;
    }
    const int fd = fcntl(held, F_DUPFD_CLOEXEC, 0);
    return fd < 0 ? -errno : fd;
}

static int open_sink(struct file_writer *writer, struct place place, enum file_write_mode mode,
                     mode_t new_mode, struct file_change *change)
{
    int error = place_find(place, &writer->old, 0, &writer->has_old);
    /* Any failure ends the save here, or place_follow_links would follow a link that the
     * kernel refuses to follow. */
    if (error)
        return error;
    /* A pipe could block the thread for good, or raise SIGPIPE. */
    if (writer->has_old && S_ISFIFO(writer->old.st_mode))
        return refuse(change, FLOOP_EINVAL, CAUSE_PIPE);
    if (writer->has_old && S_ISDIR(writer->old.st_mode))
        return -EISDIR;
    bool is_kernels = false;
    error = place_follow_links(place, &writer->target, &is_kernels);
    if (error)
        return error;
    const int held = is_kernels && writer->has_old ? place_descriptor(place, &writer->old) : -EBADF;
    if (held != -EBADF)
        return held < 0 ? held : open_held(writer, held);
    if (writer->has_old && !S_ISREG(writer->old.st_mode))
        return place_open(place, O_WRONLY | O_NONBLOCK | (mode == FILE_APPEND ? O_APPEND : 0), 0);
    if (mode == FILE_REPLACE && !is_kernels)
        return open_replacement(writer, new_mode, change);
    const int start = mode == FILE_TRUNCATE ? O_TRUNC : O_APPEND;
    return place_open(place, O_WRONLY | O_NONBLOCK | O_CREAT | start, new_mode);
}

int writer_open_at(struct file_writer **opened, struct place place, enum file_write_mode mode,
                   mode_t new_mode, struct file_change *change)
{
    struct file_writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return -ENOMEM;
    writer->base = place.base;
    const int fd = open_sink(writer, place, mode, new_mode, change);
    if (fd < 0) {
        free(writer);
        return fd;
    }
    writer->fd = fd;
    change->took_effect |= writer->sink != SINK_HIDDEN;
    *opened = writer;
    return 0;
}

int file_writer_open(struct file_writer **opened, const struct file_path *path,
                     enum file_write_mode mode, struct file_change *change)
{
    return writer_open_at(opened, place_of(path), mode, NEW_FILE_MODE, change);
}

static ssize_t write_without_waiting(const struct file_writer *writer, const char *bytes,
                                     size_t size)
{
    const size_t most = writer->sink == SINK_SHARED_DEVICE ? LARGEST_BLOCKING_WRITE : LARGEST_WRITE;
    if (size > most)
        size = most;
    if (writer->sink == SINK_SOCKET)
        return send_at_once(writer->fd, bytes, size, true);
    if (writer->sink == SINK_SHARED_DEVICE && !descriptor_events(writer->fd, POLLOUT, 0)) {
        errno = EAGAIN;
        return -1;
    }
    return write(writer->fd, bytes, size);
}

int file_writer_write(struct file_writer *writer, const char *bytes, size_t size,
                      struct file_change *change)
{
    for (size_t done = 0; done < size;) {
        if (writer->sink == SINK_HIDDEN && *change->stopped)
            return FLOOP_EABORTED;
        const ssize_t count = write_without_waiting(writer, bytes + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count < 0 && errno == EAGAIN && *change->stopped)
            return FLOOP_EABORTED;
        else if (count < 0 && errno == EAGAIN)
            descriptor_events(writer->fd, POLLOUT, DEVICE_WAIT_MS);
        else if (count == 0 || errno != EINTR)
            return count == 0 ? -ENOSPC : -errno;
    }
    return 0;
}

/* A network file system may not report a failed write until the file is closed. */
int close_written(int fd, int error)
{
    return close(fd) == 0 || error || errno == EINTR ? error : -errno;
}

/* While the file is written, its directory may be renamed, or a link on the way may be pointed
 * elsewhere. The writer's paths then follow the hidden file. Holding the directory open instead
 * would take a second descriptor for each stream. */
static void follow_hidden_file(struct file_writer *writer)
{
    struct stat status;
    struct path temporary;
    struct path target;
    if (place_stat((struct place){writer->base, writer->temporary.text}, &status, 0) != 0 &&
        descriptor_path(writer->fd, &temporary) &&
        strcmp(path_name(temporary.text), path_name(writer->temporary.text)) == 0 &&
        path_beside(temporary.text, path_name(writer->target.text), &target) == 0) {
        writer->temporary = temporary;
        writer->target = target;
    }
}

static int put_in_place(struct file_writer *writer, struct file_change *change)
{
    const struct place target = {writer->base, writer->target.text};
    const struct place temporary = {writer->base, writer->temporary.text};
    int error = 0;
    if (writer->has_old) {
        follow_hidden_file(writer);
        error = file_inherit_access(writer->fd, target, &writer->old);
    }
    if (!error)
        error = file_sync(writer->fd);
    follow_hidden_file(writer);
    error = close_written(writer->fd, error);
    if (!error && *change->stopped)
        error = FLOOP_EABORTED;
    if (!error)
        error = place_rename(temporary, target, writer->never_replaces);
    if (error) {
        RETRYING(unlinkat(temporary.base, temporary.text, 0));
        /* Before Linux 5.8, this is the first sign of a mount. */
        return error == -EBUSY ? refuse(change, error, mounted_alone) : error;
    }
    change->took_effect = true;
    sync_directory(target); /* An error would say that the old file is as it was. */
    return 0;
}

int file_writer_commit(struct file_writer *writer, struct file_change *change)
{
    const int error =
        writer->sink == SINK_HIDDEN ? put_in_place(writer, change) : close_written(writer->fd, 0);
    free(writer);
    return error;
}

bool file_writer_withdraw(const struct file_writer *writer)
{
    if (writer->sink != SINK_HIDDEN)
        return false;
    struct file_writer own = *writer; /* Another thread may be using the original. */
    follow_hidden_file(&own);
    RETRYING(unlinkat(own.base, own.temporary.text, 0));
    return true;
}

void file_writer_discard(struct file_writer *writer)
{
    file_writer_withdraw(writer);
    close(writer->fd);
    free(writer);
}
