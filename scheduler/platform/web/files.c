/* What POSIX's calls on files need besides, on Emscripten's file system. It has no stream that
 * could make a reader or a writer wait. */
#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scheduler/platform/posix/files/file_system.h"
#include "scheduler/platform/posix/system_calls.h"

enum {
    MOST_DESCRIPTORS = 4096
};

/* Emscripten's own warns in a debug build. This one serves only the library. */
int getrlimit(int resource, struct rlimit *limit)
{
    (void)resource;
    *limit = (struct rlimit){MOST_DESCRIPTORS, MOST_DESCRIPTORS};
    return 0;
}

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
