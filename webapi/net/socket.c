#include "webapi/net/socket.h"

#include <string.h>

#include "scheduler/seams/io.h"

/* A short read is copied, so that whoever keeps the bytes does not keep the whole buffer. The
 * shortest go to a small buffer that is used again, which spares them an allocation. */
enum {
    LEAST_LENT = RECEIVE_SIZE / 4,
    SMALL_SIZE = 256,
};

static void free_network(floop *loop, void *state)
{
    (void)loop;
    const struct network *network = state;
    result_release(network->buffer);
    result_release(network->small_buffer);
}

static const struct local_type network_type = {sizeof(struct network), .finish = free_network};

void *socket_open(floop *loop, const struct source_type *type, size_t size, const char *call)
{
    if (local_get(loop, &network_type))
        return source_open(loop, type, size, call);
    fail_no_memory(call);
    return NULL;
}

struct network *socket_network(const struct socket *socket)
{
    return local_get(socket->source.loop, &network_type);
}

static void on_closed(uv_handle_t *handle)
{
    source_let_go(&CONTAINER_OF(handle, struct socket, os.handle)->source);
}

void socket_close(struct socket *socket)
{
    uv_handle_t *handle = &socket->os.handle;
    if (handle->type == UV_UNKNOWN_HANDLE || uv_is_closing(handle))
        return;
    source_hold(&socket->source);
    uv_close(handle, on_closed);
}

/* Returns the buffer's bytes. If the program still holds the last read, a new buffer takes the
 * place of the old one. Returns NULL with no memory. */
static char *claim(floop_result *buffer, size_t size)
{
    if (!result_is_unshared(*buffer)) {
        result_release(*buffer);
        *buffer = floop_nothing();
        if (result_resize_bytes(buffer, size))
            result_hold(*buffer);
    }
    return (char *)buffer->bytes;
}

char *network_claim_buffer(struct network *network)
{
    return claim(&network->buffer, RECEIVE_SIZE);
}

static floop_result lend(const floop_result *buffer, size_t count)
{
    ((char *)buffer->bytes)[count] = '\0';
    counted_retain(buffer->owner);
    return (floop_result){
        .type = FLOOP_BYTES, .bytes = buffer->bytes, .size = count, .owner = buffer->owner};
}

floop_result network_take_bytes(struct network *network, size_t count)
{
    char *small = count <= SMALL_SIZE ? claim(&network->small_buffer, SMALL_SIZE) : NULL;
    if (small) {
        memcpy(small, network->buffer.bytes, count);
        return lend(&network->small_buffer, count);
    }
    const floop_result copy =
        count < LEAST_LENT ? floop_bytes(network->buffer.bytes, count) : floop_nothing();
    return copy.type == FLOOP_BYTES ? result_hold(copy) : lend(&network->buffer, count);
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
    const size_t limit = limit_of(socket->source.loop, FLOOP_LIMIT_WRITE_QUEUE);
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
    if (os_socket_local_address(&found->os, &local) != 0)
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
