/* The calls on sockets that differ from Windows'. */
#include "scheduler/platform/libuv/socket_calls.h"

#include <unistd.h>

#include "scheduler/platform/posix/streams/channel.h"
#include "scheduler/platform/posix/waiting.h"
#include "scheduler/platform/sockets.h"

const bool restart_needs_shared_port = true;

int socket_create(int family, int type, floop_descriptor *opened)
{
    *opened = open_socket(family, type);
    return *opened < 0 ? -errno : 0;
}

void socket_discard(floop_descriptor socket)
{
    close(socket);
}

/* The tests of 1.0 fill the kernel's buffer by replacing sendmsg, so this is not sendto. */
ptrdiff_t socket_send_datagram(floop_descriptor socket, const char *bytes, size_t size,
                               const struct sockaddr *to, unsigned to_size)
{
    struct iovec payload = {(char *)bytes, size};
    const struct msghdr message = {
        .msg_name = (void *)to, .msg_namelen = to_size, .msg_iov = &payload, .msg_iovlen = 1};
    return sendmsg(socket, &message, 0);
}

int socket_last_error(void)
{
    return errno == EINTR ? -EAGAIN : -errno;
}

bool socket_begin_to_connect(floop_descriptor socket, const struct sockaddr *to, unsigned to_size)
{
    return connect(socket, to, to_size) == 0 || errno == EINPROGRESS || errno == EINTR;
}

int socket_make_channel(struct poller *poller, floop_descriptor socket, struct channel **opened)
{
    return channel_open(poller, socket, socket_traits, opened);
}

floop_descriptor socket_of_channel(const struct channel *channel)
{
    return channel->fd;
}

int socket_accept(struct channel *server, union address *peer, struct channel **opened)
{
    socklen_t size = sizeof *peer;
    const int fd = accept_socket(server->fd, peer ? &peer->any : NULL, peer ? &size : NULL);
    if (fd >= 0)
        return channel_open(server->poller, fd, socket_traits, opened);
    /* With no free descriptor, accept fails even if no connection waits. That is not worth an
     * error. */
    const int error = socket_last_error();
    return error == -EAGAIN || descriptor_events(server->fd, POLLIN, 0) ? error : -EAGAIN;
}

/* A peer may accept, speak and reset before we look. That connection was made, so its bytes and its
 * error are left for the reader. */
int socket_connect_error(const struct channel *socket)
{
    const ptrdiff_t count = channel_peek(socket);
    return count >= 0 || count == -EAGAIN ? 0 : (int)count;
}
