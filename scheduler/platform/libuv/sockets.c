/* TCP and UDP sockets, on the calls that POSIX and Windows have in common. */
#include "scheduler/platform/sockets.h"

#include "scheduler/platform/libuv/socket_calls.h"

static socklen_t size_of(const union address *address)
{
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

static bool set_option(floop_descriptor fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, (const char *)&value, sizeof value) == 0;
}

/* Makes a channel of a socket that was set up, or else closes it and returns the call's error. */
static int keep_if(bool is_set_up, struct poller *poller, floop_descriptor fd,
                   struct channel **opened)
{
    if (is_set_up)
        return socket_make_channel(poller, fd, opened);
    const int error = socket_last_error();
    socket_discard(fd);
    return error;
}

/* On macOS and the BSDs, SO_REUSEADDR lets UDP sockets share a port only for multicast. Linux's
 * SO_REUSEPORT is another thing: it deals the datagrams out among them. */
static bool let_datagrams_share_port(floop_descriptor fd)
{
#if defined SO_REUSEPORT && !defined __linux__
    return set_option(fd, SOL_SOCKET, SO_REUSEPORT, 1);
#else
    (void)fd;
    return true;
#endif
}

static bool bind_to(floop_descriptor fd, const union address *address, struct binding binding)
{
    return (!binding.shares_port || set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1)) &&
           (!binding.broadcasts || set_option(fd, SOL_SOCKET, SO_BROADCAST, 1)) &&
           (address->any.sa_family != AF_INET6 ||
            set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, binding.ipv6_only)) &&
           bind(fd, &address->any, size_of(address)) == 0;
}

int socket_listen(struct poller *poller, const union address *address, struct binding binding,
                  int backlog, struct channel **opened)
{
    binding.shares_port = restart_needs_shared_port;
    floop_descriptor fd;
    const int error = socket_create(address->any.sa_family, SOCK_STREAM, &fd);
    if (error)
        return error;
    return keep_if(bind_to(fd, address, binding) && listen(fd, backlog) == 0, poller, fd, opened);
}

int socket_connect(struct poller *poller, const union address *address, struct channel **opened)
{
    floop_descriptor fd;
    const int error = socket_create(address->any.sa_family, SOCK_STREAM, &fd);
    if (error)
        return error;
    return keep_if(socket_begin_to_connect(fd, &address->any, size_of(address)), poller, fd,
                   opened);
}

int socket_set_no_delay(struct channel *socket, bool no_delay)
{
    const bool is_set = set_option(socket_of_channel(socket), IPPROTO_TCP, TCP_NODELAY, no_delay);
    return is_set ? 0 : socket_last_error();
}

int socket_local_address(const struct channel *socket, union address *address)
{
    socklen_t size = sizeof *address;
    const bool is_known = getsockname(socket_of_channel(socket), &address->any, &size) == 0;
    return is_known ? 0 : socket_last_error();
}

int socket_bind_datagrams(struct poller *poller, const union address *address,
                          struct binding binding, struct channel **opened)
{
    floop_descriptor fd;
    const int error = socket_create(address->any.sa_family, SOCK_DGRAM, &fd);
    if (error)
        return error;
    const bool is_ready = !binding.shares_port || let_datagrams_share_port(fd);
    return keep_if(is_ready && bind_to(fd, address, binding), poller, fd, opened);
}

ptrdiff_t socket_receive_from(struct channel *socket, char *bytes, size_t room,
                              union address *sender)
{
    socklen_t size = sizeof *sender;
    const ssize_t count = recvfrom(socket_of_channel(socket), bytes, room, 0, &sender->any, &size);
    return count < 0 ? socket_last_error() : count;
}

ptrdiff_t socket_send_to(struct channel *socket, const char *bytes, size_t size,
                         const union address *to)
{
    const ptrdiff_t count =
        socket_send_datagram(socket_of_channel(socket), bytes, size, &to->any, size_of(to));
    if (count >= 0)
        return count;
    const int error = socket_last_error();
    return error == -ENOBUFS ? -EAGAIN : error;
}
