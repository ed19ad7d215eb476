#include "webapi/socket.h"

#include "scheduler/services.h"

/* Less than this is copied, so that whoever keeps the bytes does not keep the whole buffer. */
enum {
    LEAST_LENT = RECEIVE_SIZE / 4
};

static void free_network(floop *loop, void *state)
{
    (void)loop;
    const struct network *network = state;
    result_release(network->buffer);
}

static const struct service_type network_type = {sizeof(struct network), .finish = free_network};

void *socket_open(floop *loop, const struct source_type *type, size_t size, const char *call)
{
    if (service_get(loop, &network_type))
        return source_open(loop, type, size, call);
    fail_no_memory(call);
    return NULL;
}

struct network *socket_network(const struct socket *socket)
{
    return service_get(socket->source.loop, &network_type);
}

int socket_fd(const struct socket *socket)
{
    uv_os_fd_t fd;
    const int error = uv_fileno(&socket->handle, &fd);
    return error ? error : fd;
}

void socket_decline_read(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)handle;
    (void)suggested;
    *buffer = (uv_buf_t){0};
}

/* The loop's buffer, or a new one if the program has kept that. NULL with no memory. */
static char *claim_buffer(struct network *network)
{
    if (!result_is_unshared(network->buffer)) {
        result_release(network->buffer);
        network->buffer = floop_nothing();
        if (result_resize_bytes(&network->buffer, RECEIVE_SIZE))
            result_hold(network->buffer);
    }
    return (char *)network->buffer.bytes;
}

int socket_receive(struct socket *socket, floop_result *bytes, union address *sender)
{
    struct network *network = socket_network(socket);
    char *buffer = claim_buffer(network);
    if (!buffer)
        return FLOOP_ENOMEM;
    socklen_t sender_size = sizeof *sender;
    const ssize_t count = recvfrom(socket_fd(socket), buffer, RECEIVE_SIZE, 0,
                                   sender ? &sender->any : NULL, sender ? &sender_size : NULL);
    if (count < 0)
        return -errno;
    floop_result taken = count < LEAST_LENT ? floop_bytes(buffer, (size_t)count) : floop_nothing();
    if (taken.type != FLOOP_BYTES) {
        buffer[count] = '\0';
        taken = network->buffer;
        taken.size = (size_t)count;
    }
    *bytes = result_hold(taken);
    return 0;
}

floop_id socket_abandon(struct socket *socket, int code, const char *verb,
                        const union address *address, const char *call)
{
    floop_cancel(socket->source.loop, socket->source.id);
    const struct address_label label = address_label(address);
    floop_fail(code, "%s: cannot %s %s: %s", call, verb, label.text, floop_strerror(code));
    return 0;
}

int socket_check_send(const struct socket *socket, const void *bytes, size_t size, size_t queued,
                      const union address *to, const char *call)
{
    const size_t limit = socket->source.loop->limits[FLOOP_LIMIT_WRITE_QUEUE];
    if (!bytes && size > 0)
        return fail_null(call, "pointer to the bytes");
    if (size <= limit && queued <= limit - size)
        return 0;
    const struct address_label label = address_label(to);
    return floop_fail(FLOOP_ELIMIT,
                      "%s: %zu bytes for %s, with the %zu that it has yet to take, are past the "
                      "limit of %zu (FLOOP_LIMIT_WRITE_QUEUE)",
                      call, size, label.text, queued, limit);
}

static const struct socket *require_addressed(floop *loop, floop_id id,
                                              const floop_address *address, const char *call)
{
    const struct socket *socket = source_require(loop, id, NULL, call);
    if (!socket)
        return NULL;
    if (!socket->source.type->is_socket)
        floop_fail(FLOOP_EINVAL, "%s: a %s has no address", call, socket->source.type->name);
    else if (!address)
        fail_null(call, "address");
    else
        return socket;
    return NULL;
}

int floop_local_address(floop *loop, floop_id socket, floop_address *address)
{
    const struct socket *found = require_addressed(loop, socket, address, __func__);
    if (!found)
        return floop_last_error();
    union address local = {0};
    socklen_t size = sizeof local;
    const int fd = socket_fd(found);
    if (fd < 0 || getsockname(fd, &local.any, &size) != 0)
        return floop_fail(FLOOP_ESTALE, "%s: the socket has closed", __func__);
    *address = address_to_public(&local);
    return 0;
}

int floop_peer_address(floop *loop, floop_id socket, floop_address *address)
{
    const struct socket *found = require_addressed(loop, socket, address, __func__);
    if (!found)
        return floop_last_error();
    if (found->peer.any.sa_family == AF_UNSPEC)
        return floop_fail(-ENOTCONN, "%s: the %s has no peer", __func__, found->source.type->name);
    *address = address_to_public(&found->peer);
    return 0;
}
