/* What POSIX's calls on files need besides, on Emscripten's file system. It has no stream that
 * could make a reader or a writer wait. */
#include <errno.h>
#include <unistd.h>

#include "scheduler/platform/posix/files/file_system.h"
#include "scheduler/platform/posix/system_calls.h"

FILE *file_open_output(const char *path)
{
    return fopen(path, "w");
}

int stand_in_open(int fd)
{
    (void)fd;
    return -ENOTSUP;
}

void stand_in_rest(int stand_in)
{
    (void)stand_in;
}

void stand_in_close(int stand_in)
{
    (void)stand_in;
}

ssize_t send_at_once(int fd, const char *bytes, size_t size, bool is_shared)
{
    (void)is_shared;
    return write(fd, bytes, size);
}
