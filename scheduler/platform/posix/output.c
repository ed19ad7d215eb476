/* Writing traces and reports, so that a write that fails raises no signal. */
#include "scheduler/platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "scheduler/platform/files.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/quiet_write.h"

void output_report(const char *message)
{
    const struct quiet_write quiet = quiet_write_begin(fileno(stderr));
    (void)fprintf(stderr, "frameloop: %s\n", message);
    /* If the program has given stderr a buffer, the write would otherwise come later, unguarded. */
    (void)fflush(stderr);
    quiet_write_end(quiet);
}

/* The C library's own streams give up when a signal interrupts a write to a pipe. */
static ssize_t write_through(void *cookie, const char *bytes, size_t size)
{
    const int fd = *(int *)cookie;
    const struct quiet_write quiet = quiet_write_begin(fd);
    size_t written = 0;
    for (ssize_t count;
         written < size && (count = RETRYING(write(fd, bytes + written, size - written))) > 0;)
        written += (size_t)count;
    quiet_write_end(quiet);
#ifndef __GLIBC__
    if (written < size)
        return -1; /* Only glibc takes a short count for a failure. */
#endif
    return (ssize_t)written;
}

static int close_through(void *cookie)
{
    const int fd = *(int *)cookie;
    free(cookie);
    return close(fd) == 0 || errno == EINTR ? 0 : -1;
}

/* POSIX has no stream that calls our functions, but each system has one of these two. */
#ifdef __linux__
static FILE *open_through(int *fd)
{
    return fopencookie(fd, "w",
                       (cookie_io_functions_t){.write = write_through, .close = close_through});
}
#else
static int write_some_through(void *cookie, const char *bytes, int size)
{
    return (int)write_through(cookie, bytes, (size_t)size);
}

static FILE *open_through(int *fd)
{
    return funopen(fd, NULL, write_some_through, NULL, close_through);
}
#endif

FILE *file_open_output(const char *path)
{
    const int fd = RETRYING(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (fd < 0)
        return NULL;
    int *cookie = malloc(sizeof *cookie);
    FILE *file = cookie ? open_through(cookie) : NULL;
    if (file) {
        *cookie = fd;
        return file;
    }
    free(cookie);
    close(fd);
    errno = ENOMEM;
    return NULL;
}
