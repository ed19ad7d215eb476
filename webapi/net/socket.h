/* What servers and UDP sockets share: a source on a channel. */
#ifndef WEBAPI_NET_SOCKET_H
#define WEBAPI_NET_SOCKET_H

#include "webapi/io/source.h"
#include "webapi/net/address.h"

/* It is the first member of a larger struct, its owner. */
struct socket {
    struct source source;
    struct channel *channel;
    union address peer; /* Its family is AF_UNSPEC if there is no peer. */
};

/* As source_open. The source is made ready whenever the channel is. If it fails, it closes the
 * channel. */
void *socket_open(floop *loop, const struct source_type *type, size_t size, struct channel *channel,
                  const char *call);

/* Fails with "CALL: cannot VERB PLACE: CAUSE", and returns 0. */
floop_id socket_refuse(int code, const char *verb, const char *place, const char *call);

#endif
