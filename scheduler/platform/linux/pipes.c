/* A pipe holds 64 KiB at first, which is one read. With more, the writer goes on while we read. */
#include <fcntl.h>

#include "scheduler/platform/posix/channel.h"

/* All of a user's pipes share 64 MiB, so this is modest. */
enum {
    WIDE_PIPE = 256 << 10
};

void pipe_widen(int fd)
{
    fcntl(fd, F_SETPIPE_SZ, WIDE_PIPE);
}
