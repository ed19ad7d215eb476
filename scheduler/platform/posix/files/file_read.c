/* Reading a file or a pipe, without ever waiting for a pipe's writer. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_system.h"
#include "scheduler/platform/posix/waiting.h"

bool file_is_stream(const struct file_path *path)
{
    struct stat status;
    return place_stat(place_of(path), &status, 0) == 0 && !S_ISREG(status.st_mode) &&
           !S_ISDIR(status.st_mode);
}

/* A new descriptor gets the lowest free number, so all below it are in use. */
bool file_table_has_room(unsigned eighths, size_t held)
{
    const int fd = open("/", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno != EMFILE && errno != ENFILE;
    close(fd);
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) != 0 || (rlim_t)fd < limit.rlim_cur / 8 * eighths ||
           (rlim_t)held < limit.rlim_cur / 32;
}

/* `fd` is a descriptor that nobody shares, or an error code. */
static int take_own(struct open_file *file, int fd)
{
    if (fd < 0)
        return fd;
    struct stat status;
    if (RETRYING(fstat(fd, &status)) != 0) {
        const int error = -errno;
        close(fd);
        return error;
    }
    *file = (struct open_file){.is_open = true,
                               .may_lack_writer = S_ISFIFO(status.st_mode),
                               .descriptor = fd,
                               .source = fd,
                               .size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0};
    return 0;
}

/* Other processes may share the flags and the offset of `fd`, so neither is changed. */
static int open_shared(struct open_file *file, int fd, const struct stat *status)
{
    const int source = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (source < 0)
        return -errno;
    struct open_file shared = {.is_open = true, .descriptor = source, .source = source};
    if (S_ISREG(status->st_mode)) {
        const off_t offset = lseek(source, 0, SEEK_CUR);
        shared.kind = SOURCE_SHARED_FILE;
        shared.offset = offset > 0 ? (uint64_t)offset : 0;
        shared.size = status->st_size > offset ? (uint64_t)status->st_size - shared.offset : 0;
    } else {
        shared.kind = SOURCE_SHARED_STREAM;
        shared.descriptor = stand_in_open(source);
    }
    if (shared.descriptor < 0) {
        close(source);
        return shared.descriptor;
    }
    *file = shared;
    return 0;
}

/* Returns the descriptor of ours that is to be read for the place, as place_descriptor does. A file
 * other than the standard input is opened anew and read from its start, as by any program. */
static int descriptor_to_read(struct place place, struct stat *status)
{
    int error = place_stat(place, status, 0);
    if (error || S_ISDIR(status->st_mode))
        return is_trouble(error) ? error : -EBADF;
    if (!S_ISREG(status->st_mode))
        return place_descriptor(place, status);
    struct stat input;
    error = ERROR_OF(fstat(STDIN_FILENO, &input));
    if (error || !is_same_file(&input, status))
        return is_trouble(error) ? error : -EBADF;
    const int held = place_descriptor(place, status);
    return held > STDIN_FILENO ? -EBADF : held;
}

int file_open(struct open_file *file, const struct file_path *path)
{
    const struct place place = place_of(path);
    struct stat status;
    const int held = descriptor_to_read(place, &status);
    if (held == -EBADF)
        return take_own(file, place_open(place, O_RDONLY | O_NONBLOCK, 0));
    if (held < 0)
        return held;
    /* Opening anew is best, but is not allowed if another user made the pipe or the terminal. */
    if (S_ISREG(status.st_mode) ||
        take_own(file, descriptor_reopen(held, &status, O_RDONLY | O_NONBLOCK)) != 0)
        return open_shared(file, held, &status);
    /* Only the older descriptor knows of a writer that has come and gone. */
    if (descriptor_events(held, POLLIN, 0) & POLLHUP)
        file->may_lack_writer = false;
    return 0;
}

static ssize_t read_without_waiting(const struct open_file *file, char *bytes, size_t room)
{
    if (file->kind == SOURCE_SHARED_FILE)
        return pread(file->source, bytes, room, (off_t)file->offset);
    if (file->kind == SOURCE_SHARED_STREAM) {
        const ssize_t count = recv(file->source, bytes, room, MSG_DONTWAIT);
        if (count >= 0 || errno != ENOTSOCK)
            return count;
        if (!descriptor_events(file->source, POLLIN, 0)) {
            errno = EAGAIN;
            return -1;
        }
    }
    return read(file->source, bytes, room);
}

/* A named pipe reads as empty both before its first writer and after its last. Only after the last
 * does poll report a hang-up. That writer may have come since the read, and left bytes. */
static bool has_ended(int fd)
{
    int unread = 0;
    return descriptor_events(fd, POLLIN, 0) & POLLHUP &&
           (ioctl(fd, FIONREAD, &unread) != 0 || unread == 0);
}

ptrdiff_t file_read(struct open_file *file, char *bytes, size_t room)
{
    const ssize_t count = RETRYING(read_without_waiting(file, bytes, room));
    if (count < 0) {
        const int error = -errno;
        if (file->descriptor != file->source)
            stand_in_rest(file->descriptor);
        return error;
    }
    if (count == 0)
        return file->may_lack_writer && !has_ended(file->source) ? -EAGAIN : 0;
    file->may_lack_writer = false;
    file->offset += (uint64_t)count;
    return count;
}

void file_close(struct open_file *file)
{
    if (!file->is_open)
        return;
    if (file->descriptor != file->source)
        stand_in_close(file->descriptor);
    close(file->source);
    file->is_open = false;
}

void file_put_aside(struct open_file *file)
{
    /* A file that could not be known again stays open. */
    if (descriptor_identity(file->source, &file->identity) == 0)
        file_close(file);
}

int file_take_up(struct open_file *file, const struct file_path *path)
{
    const int fd = place_open(place_of(path), O_RDONLY | O_NONBLOCK, 0);
    if (fd < 0)
        return fd == -ENOENT ? -ESTALE : fd;
    file->is_open = true;
    file->descriptor = file->source = fd;
    struct file_identity found;
    const int error = descriptor_identity(fd, &found);
    if (error)
        return error;
    if (memcmp(&found, &file->identity, sizeof found) != 0)
        return -ESTALE;
    return lseek(fd, (off_t)file->offset, SEEK_SET) < 0 ? -errno : 0;
}
