#include "webapi/net/socket.h"

#include "webapi/net/tcp_socket.h"

static void on_ready(void *source, unsigned events)
{
    (void)events;
    source_ready(source);
}

void *socket_open(floop *loop, const struct source_type *type, size_t size, struct channel *channel,
                  const char *call)
{
    struct socket *socket = source_open(loop, type, size, call);
    if (!socket) {
        channel_close(channel);
        return NULL;
    }
    socket->channel = channel;
    channel_set_listener(channel, on_ready, &socket->source);
    return socket;
}

floop_id socket_refuse(int code, const char *verb, const char *place, const char *call)
{
    floop_fail(code, "%s: cannot %s %s: %s", call, verb, place, floop_strerror(code));
    return 0;
}

/* The two ends of anything that has IP addresses. */
struct ends {
    const char *name;
    const struct channel *channel; /* It is NULL once the socket has closed. */
    const union address *peer;
};

static bool require_ends(floop *loop, floop_id id, const floop_address *address, struct ends *ends,
                         const char *call)
{
    const struct source *source = source_require(loop, id, NULL, call);
    if (!source)
        return false;
    const struct tcp_socket *tcp = source_find(loop, id, &tcp_socket_type.source);
    const struct socket *other = (const struct socket *)source;
    if (!tcp && !source->type->is_socket) {
        floop_fail(FLOOP_EINVAL, "%s: a %s has no address", call, source->type->name);
        return false;
    }
    *ends = tcp ? (struct ends){source->type->name, tcp->base.channel, &tcp->peer}
                : (struct ends){source->type->name, other->channel, &other->peer};
    if (!address)
        fail_null(call, "address");
    return address != NULL;
}

int floop_local_address(floop *loop, floop_id socket, floop_address *address)
{
    struct ends ends;
    if (!require_ends(loop, socket, address, &ends, __func__))
        return floop_last_error();
    union address local = {0};
    if (!ends.channel)
        return floop_fail(FLOOP_ESTALE, "%s: the socket has closed", __func__);
    const int error = socket_local_address(ends.channel, &local);
    if (error)
        return floop_fail(error, "%s: %s", __func__, floop_strerror(error));
    *address = address_to_public(&local);
    return 0;
}

int floop_peer_address(floop *loop, floop_id socket, floop_address *address)
{
    struct ends ends;
    if (!require_ends(loop, socket, address, &ends, __func__))
        return floop_last_error();
    if (ends.peer->any.sa_family == AF_UNSPEC)
        return floop_fail(-ENOTCONN, "%s: the %s has no peer", __func__, ends.name);
    *address = address_to_public(ends.peer);
    return 0;
}
