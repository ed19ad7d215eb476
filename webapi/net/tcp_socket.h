/* A TCP socket: a stream that has a peer's address. */
#ifndef WEBAPI_NET_TCP_SOCKET_H
#define WEBAPI_NET_TCP_SOCKET_H

#include "webapi/net/address.h"
#include "webapi/stream/channel_stream.h"

struct tcp_socket {
    struct channel_stream base;
    union address peer;
};

extern const struct stream_type tcp_socket_type;

/* Makes a stream of a connected socket. If it fails, naming `call`, it closes the channel. */
struct stream *tcp_socket_open(floop *loop, struct channel *channel, const union address *peer,
                               const char *call);

#endif
