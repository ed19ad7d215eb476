/* A record of how a loop's latest TCP sockets closed. A socket that nobody reads must close by
 * itself, yet an async function that comes to read it late should still learn the outcome. */
#ifndef WEBAPI_NET_TCP_ENDINGS_H
#define WEBAPI_NET_TCP_ENDINGS_H

#include "webapi/net/socket.h"

struct tcp_ending {
    floop_id socket;
    int error; /* It is 0 if both sides ended in order. */
    union address peer;
};

/* Remembers how a socket has closed. With no memory it does nothing. */
void tcp_endings_add(const struct socket *socket, int error);

/* Returns NULL if the socket's id is still live, or if its ending is not remembered. */
const struct tcp_ending *tcp_endings_find(floop *loop, floop_id socket);

#endif
