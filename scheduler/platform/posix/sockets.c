/* TCP and UDP sockets. */
#include "scheduler/platform/sockets.h"

#include <poll.h>
#include <unistd.h>

#include "scheduler/platform/posix/channel.h"

int open_socket(int family, int type)
{
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static socklen_t size_of(const union address *address)
{
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

static bool set_option(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof value) == 0;
}

/* Closes a socket that could not be set up, and returns errno's code. */
static int abandon(int fd)
{
    const int error = -errno;
    if (fd >= 0)
        close(fd);
    return error;
}

static bool bind_to(int fd, const union address *address, struct binding binding)
{
    return fd >= 0 && (!binding.shares_port || set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1)) &&
           (!binding.broadcasts || set_option(fd, SOL_SOCKET, SO_BROADCAST, 1)) &&
           (address->any.sa_family != AF_INET6 ||
            set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, binding.ipv6_only)) &&
           bind(fd, &address->any, size_of(address)) == 0;
}

int socket_listen(struct poller *poller, const union address *address, struct binding binding,
                  int backlog, struct channel **opened)
{
    /* For TCP this only lets a server start again while its old connections wind down. */
    binding.shares_port = true;
    const int fd = open_socket(address->any.sa_family, SOCK_STREAM);
    return bind_to(fd, address, binding) && listen(fd, backlog) == 0
               ? channel_open(poller, fd, socket_traits, opened)
               : abandon(fd);
}

int socket_accept(struct channel *server, union address *peer, struct channel **opened)
{
    socklen_t size = sizeof *peer;
    const int fd = accept4(server->fd, peer ? &peer->any : NULL, peer ? &size : NULL,
                           SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd >= 0)
        return channel_open(server->poller, fd, socket_traits, opened);
    /* With no free descriptor, accept fails even if no connection waits. That is not worth an
     * error. */
    const int error = -errno;
    return error == -EAGAIN || channel_is_ready(server, POLLIN) ? error : -EAGAIN;
}

int socket_connect(struct poller *poller, const union address *address, struct channel **opened)
{
    const int fd = open_socket(address->any.sa_family, SOCK_STREAM);
    return fd >= 0 && (connect(fd, &address->any, size_of(address)) == 0 || errno == EINPROGRESS)
               ? channel_open(poller, fd, socket_traits, opened)
               : abandon(fd);
}

/* A peer may accept, speak and reset before we look. That connection was made, so its bytes and its
 * error are left for the reader. */
int socket_connect_error(const struct channel *socket)
{
    const ptrdiff_t count = channel_peek(socket);
    return count >= 0 || count == -EAGAIN ? 0 : (int)count;
}

int socket_set_no_delay(struct channel *socket, bool no_delay)
{
    return set_option(socket->fd, IPPROTO_TCP, TCP_NODELAY, no_delay) ? 0 : -errno;
}

int socket_local_address(const struct channel *socket, union address *address)
{
    socklen_t size = sizeof *address;
    return getsockname(socket->fd, &address->any, &size) == 0 ? 0 : -errno;
}

int socket_bind_datagrams(struct poller *poller, const union address *address,
                          struct binding binding, struct channel **opened)
{
    const int fd = open_socket(address->any.sa_family, SOCK_DGRAM);
    return bind_to(fd, address, binding) ? channel_open(poller, fd, socket_traits, opened)
                                         : abandon(fd);
}

ptrdiff_t socket_receive_from(struct channel *socket, char *bytes, size_t room,
                              union address *sender)
{
    socklen_t size = sizeof *sender;
    const ssize_t count = recvfrom(socket->fd, bytes, room, 0, &sender->any, &size);
    return count < 0 ? -errno : count;
}

ptrdiff_t socket_send_to(struct channel *socket, const char *bytes, size_t size,
                         const union address *to)
{
    struct iovec payload = {(char *)bytes, size};
    const struct msghdr message = {
        .msg_name = (void *)to, .msg_namelen = size_of(to), .msg_iov = &payload, .msg_iovlen = 1};
    const ssize_t count = sendmsg(socket->fd, &message, 0);
    if (count >= 0)
        return count;
    return errno == ENOBUFS ? -EAGAIN : -errno;
}
