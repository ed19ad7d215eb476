/* The system's calls that move bytes. Their faults depend on what the descriptor is. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wrapped.h"

extern __typeof__(fstat64) __real_fstat64;

WRAP(fcntl64, int, (int fd, int command, ...))
{
    va_list rest;
    va_start(rest, command);
    /* As in the C library, a word carries either a number or a pointer. */
    const long value = command == F_GETFD || command == F_GETFL ? 0 : va_arg(rest, long);
    va_end(rest);
    const unsigned possible = command == F_DUPFD_CLOEXEC ? NO_DESCRIPTORS : 0;
    return strike("fcntl", possible) ? -1 : __real_fcntl64(fd, command, value);
}

static mode_t type_of(int fd)
{
    struct stat64 status;
    return __real_fstat64(fd, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* Returns whether the call fails. It may lessen `*size` instead. */
static bool disturb(const char *call, unsigned possible, size_t *size)
{
    const enum fault fault = strike(call, *size > 1 ? possible : possible & ~CUT_SHORT);
    if (fault == CUT_SHORT)
        *size = cut_short(*size);
    return fault && fault != CUT_SHORT;
}

static unsigned faults_of_transfer(int fd, unsigned on_file)
{
    switch (type_of(fd)) {
    case S_IFREG:
        return INTERRUPTED | CUT_SHORT | on_file;
    case S_IFIFO:
        return INTERRUPTED | CUT_SHORT | (__real_fcntl64(fd, F_GETFL) & O_NONBLOCK ? NOT_READY : 0);
    default:
        return INTERRUPTED;
    }
}

WRAP(read, ssize_t, (int fd, void *bytes, size_t room))
{
    const unsigned possible = faults_of_transfer(fd, BAD_DISK | NO_MEMORY);
    return disturb("read", possible, &room) ? -1 : __real_read(fd, bytes, room);
}

WRAP(pread64, ssize_t, (int fd, void *bytes, size_t room, off64_t offset))
{
    const unsigned possible = faults_of_transfer(fd, BAD_DISK | NO_MEMORY);
    return disturb("pread", possible, &room) ? -1 : __real_pread64(fd, bytes, room, offset);
}

WRAP(write, ssize_t, (int fd, const void *bytes, size_t size))
{
    unsigned possible = faults_of_transfer(fd, BAD_DISK | NO_MEMORY | NO_SPACE);
    if (size <= PIPE_BUF && type_of(fd) == S_IFIFO)
        possible &= ~CUT_SHORT;
    if (!disturb("write", possible, &size))
        return __real_write(fd, bytes, size);
    if (errno != EINTR && errno != EAGAIN)
        note_loss();
    return -1;
}

/* The descriptor is closed whatever the call says. */
WRAP(close, int, (int fd))
{
    const bool is_written =
        type_of(fd) == S_IFREG && (__real_fcntl64(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
    const int status = __real_close(fd);
    return strike("close", is_written ? BAD_DISK | NO_SPACE | INTERRUPTED : 0) ? -1 : status;
}

enum {
    ON_SOCKET = INTERRUPTED | NOT_READY | NO_MEMORY,
    ON_CONNECTION = ON_SOCKET | CUT_SHORT | RESET,
};

/* A connection that has been reset stays dead. */
static ssize_t fail_on(int connection)
{
    const int error = errno;
    if (error == ECONNRESET)
        shutdown(connection, SHUT_RDWR);
    errno = error;
    return -1;
}

WRAP(recv, ssize_t, (int fd, void *bytes, size_t room, int flags))
{
    const unsigned possible = type_of(fd) == S_IFSOCK ? ON_CONNECTION : 0;
    return disturb("recv", possible, &room) ? fail_on(fd) : __real_recv(fd, bytes, room, flags);
}

WRAP(send, ssize_t, (int fd, const void *bytes, size_t size, int flags))
{
    return disturb("send", ON_CONNECTION | NO_BUFFERS, &size) ? fail_on(fd)
                                                              : __real_send(fd, bytes, size, flags);
}

MAY_GIVE(recvfrom, ssize_t, -1, ON_SOCKET,
         (int fd, void *bytes, size_t room, int flags, struct sockaddr *sender, socklen_t *size),
         (fd, bytes, room, flags, sender, size))
MAY_GIVE(sendmsg, ssize_t, -1, ON_SOCKET | NO_BUFFERS | DENIED,
         (int fd, const struct msghdr *message, int flags), (fd, message, flags))
