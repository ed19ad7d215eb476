/* Reading a file or a pipe, without ever waiting for a pipe's writer. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/platform/files.h"

int file_open(struct open_file *file, const char *path)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    struct stat status;
    if (fstat(fd, &status) != 0) {
        const int error = -errno;
        close(fd);
        return error;
    }
    *file = (struct open_file){.is_open = true,
                               .may_lack_writer = S_ISFIFO(status.st_mode),
                               .descriptor = fd,
                               .size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0};
    return 0;
}

/* A named pipe reads as empty both before its first writer and after its last. Only after the last
 * does poll report a hang-up. */
static bool awaits_first_writer(const struct open_file *file)
{
    struct pollfd state = {.fd = file->descriptor, .events = POLLIN};
    return file->may_lack_writer && (poll(&state, 1, 0) <= 0 || state.revents != POLLHUP);
}

ptrdiff_t file_read(struct open_file *file, char *bytes, size_t room)
{
    ssize_t count;
    do
        count = read(file->descriptor, bytes, room);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        return -errno;
    if (count == 0)
        return awaits_first_writer(file) ? -EAGAIN : 0;
    file->may_lack_writer = false;
    return count;
}

void file_close(struct open_file *file)
{
    if (file->is_open)
        close(file->descriptor);
    file->is_open = false;
}
