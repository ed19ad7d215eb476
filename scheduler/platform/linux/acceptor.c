/* Taking connections from a listening socket. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "scheduler/platform/libuv/uv_poller.h"
#include "scheduler/platform/sockets.h"

struct acceptor {
    uv_poll_t poll;
    int fd;
    acceptor_fn *on_visitor;
    void *data;
};

int acceptor_open(struct os_socket *socket, int backlog, acceptor_fn *on_visitor, void *data,
                  struct acceptor **opened)
{
    struct acceptor *acceptor = calloc(1, sizeof *acceptor);
    int error = acceptor ? uv_fileno(&socket->handle, &acceptor->fd) : UV_ENOMEM;
    if (!error && listen(acceptor->fd, backlog) != 0)
        error = -errno;
    if (!error)
        error = uv_poll_init(socket->handle.loop, &acceptor->poll, acceptor->fd);
    if (error) {
        free(acceptor);
        return error;
    }
    uv_unref((uv_handle_t *)&acceptor->poll);
    acceptor->on_visitor = on_visitor;
    acceptor->data = data;
    *opened = acceptor;
    return 0;
}

static void tell_of_visitor(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    const struct acceptor *acceptor = CONTAINER_OF(poll, struct acceptor, poll);
    acceptor->on_visitor(acceptor->data);
}

void acceptor_watch(struct acceptor *acceptor, bool watching)
{
    if (!watching)
        uv_poll_stop(&acceptor->poll);
    else if (!uv_is_active((uv_handle_t *)&acceptor->poll))
        uv_poll_start(&acceptor->poll, UV_READABLE, tell_of_visitor);
}

static bool has_visitor(const struct acceptor *acceptor)
{
    return poll(&(struct pollfd){.fd = acceptor->fd, .events = POLLIN}, 1, 0) != 0;
}

int acceptor_take(struct acceptor *acceptor, uv_os_sock_t *connection, union address *peer)
{
    socklen_t size = sizeof *peer;
    *connection = accept4(acceptor->fd, &peer->any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (*connection >= 0)
        return 0;
    /* With no free descriptor, accept fails even if no connection waits. That is not worth an
     * error. */
    const int error = -errno;
    return error == -EAGAIN || has_visitor(acceptor) ? error : -EAGAIN;
}

void acceptor_discard(uv_os_sock_t connection)
{
    close(connection);
}

void acceptor_close(struct acceptor *acceptor)
{
    uv_close((uv_handle_t *)&acceptor->poll, free_handle);
}
