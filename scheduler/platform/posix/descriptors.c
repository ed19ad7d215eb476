/* Checking the process's descriptors, and keeping libuv away from those that it cannot use. */
#include <fcntl.h>
#include <unistd.h>

#include "scheduler/platform/descriptor_watch.h"
#include "scheduler/platform/libuv/system.h"

int descriptor_check(int fd)
{
    return fcntl(fd, F_GETFD) < 0 ? -errno : 0;
}

/* libuv aborts when it closes a descriptor below 3, so none of its own may get such a number. Any
 * of the three that is closed is therefore opened on /dev/null. */
int system_prepare_for_libuv(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (descriptor_check(fd) == 0)
            continue;
        const int filler = open("/dev/null", O_RDWR);
        if (filler < 0)
            return -errno;
        if (filler > STDERR_FILENO)
            close(filler); /* Another thread has filled the gap first. */
    }
    return 0;
}
