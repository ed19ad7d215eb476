#include "scheduler/platform/sockets.h"

#include "scheduler/base/hints.h"
#include "scheduler/platform/libuv/uv_poller.h"

/* The socket's descriptor. It is negative once the socket has closed, so that a system call on it
 * fails with EBADF. */
static int descriptor_of(const struct os_socket *socket)
{
    uv_os_fd_t fd;
    const int error = uv_fileno(&socket->handle, &fd);
    return error ? error : fd;
}

/* With no buffer libuv reads nothing, and gives its read callback UV_ENOBUFS. */
static void decline_read(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)handle;
    (void)suggested;
    *buffer = (uv_buf_t){0};
}

static void tell_of_bytes(uv_stream_t *stream, ssize_t status, const uv_buf_t *buffer)
{
    (void)buffer;
    struct os_socket *socket = CONTAINER_OF(stream, struct os_socket, stream);
    socket->on_readable(socket, status != UV_ENOBUFS);
}

static void tell_of_datagram(uv_udp_t *udp, ssize_t status, const uv_buf_t *buffer,
                             const struct sockaddr *sender, unsigned flags)
{
    (void)status;
    (void)buffer;
    (void)sender;
    (void)flags;
    struct os_socket *socket = CONTAINER_OF(udp, struct os_socket, udp);
    socket->on_readable(socket, false);
}

void os_socket_start_reading(struct os_socket *socket, os_socket_readable_fn *on_readable)
{
    socket->on_readable = on_readable;
    if (socket->handle.type == UV_UDP)
        uv_udp_recv_start(&socket->udp, decline_read, tell_of_datagram);
    else
        uv_read_start(&socket->stream, decline_read, tell_of_bytes);
}

void os_socket_stop_reading(struct os_socket *socket)
{
    if (socket->handle.type == UV_UDP)
        uv_udp_recv_stop(&socket->udp);
    else
        uv_read_stop(&socket->stream);
}

/* Reading and sending are inline, because the processor mispredicts each return through a frame
 * that was open during a system call. */
INLINE_ACROSS_FILES ssize_t os_socket_read(struct os_socket *socket, char *bytes, size_t room,
                                           union address *sender)
{
    socklen_t sender_size = sizeof *sender;
    const ssize_t count = recvfrom(descriptor_of(socket), bytes, room, 0,
                                   sender ? &sender->any : NULL, sender ? &sender_size : NULL);
    return count < 0 ? -errno : count;
}

ssize_t os_socket_peek(const struct os_socket *socket)
{
    char byte;
    const ssize_t count = recv(descriptor_of(socket), &byte, 1, MSG_PEEK);
    return count < 0 ? -errno : count;
}

/* Unlike uv_try_write, this needs no change of the signal mask. */
INLINE_ACROSS_FILES ssize_t os_socket_send(struct os_socket *socket, const char *bytes, size_t size)
{
    const ssize_t count = send(descriptor_of(socket), bytes, size, MSG_NOSIGNAL);
    if (count >= 0)
        return count;
    return errno == ENOBUFS ? -EAGAIN : -errno;
}

int os_socket_begin_write(struct os_socket *socket, uv_write_t *request, uv_buf_t buffer,
                          uv_write_cb on_written)
{
    const bool was_blocked = sigpipe_block();
    const int error = uv_write(request, &socket->stream, &buffer, 1, on_written);
    sigpipe_unblock(was_blocked);
    if (!error)
        poller_of_handle(&socket->handle)->writers++;
    return error;
}

void os_socket_end_write(struct os_socket *socket)
{
    poller_of_handle(&socket->handle)->writers--;
}

void os_socket_shut_down(struct os_socket *socket)
{
    shutdown(descriptor_of(socket), SHUT_WR);
}

int os_socket_local_address(const struct os_socket *socket, union address *address)
{
    socklen_t size = sizeof *address;
    return getsockname(descriptor_of(socket), &address->any, &size) == 0 ? 0 : -errno;
}
