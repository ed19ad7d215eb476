/* What TCP and UDP sockets share. Each socket's own task reads, into a buffer that all the sockets
 * of a loop use in turn. */
#ifndef WEBAPI_NET_SOCKET_H
#define WEBAPI_NET_SOCKET_H

#include "webapi/io/source.h"
#include "webapi/net/address.h"
#include "webapi/promise/result.h"

enum {
    RECEIVE_SIZE = 64 << 10
};

/* One for each loop. */
struct network {
    floop_result buffer;       /* held */
    floop_result small_buffer; /* held */
};

/* The first member of its owner, which initialises the handle. */
struct socket {
    struct source source;
    struct os_socket os;
    union address peer; /* of no family if there is none */
};

/* As source_open. */
void *socket_open(floop *loop, const struct source_type *type, size_t size, const char *call);

/* It is there from the loop's first socket on. */
struct network *socket_network(const struct socket *socket);

/* Closes the handle. That is harmless if it is closing already, or was never initialised. */
void socket_close(struct socket *socket);

/* RECEIVE_SIZE bytes to read into. NULL with no memory. */
char *network_claim_buffer(struct network *network);

/* The first `count` of those bytes, held. */
floop_result network_take_bytes(struct network *network, size_t count);

/* Reads once, without waiting, and returns 0 or an error code. Then `bytes`, which the caller
 * releases, has what came; `sender`, unless NULL, has where from. It is inline because each return
 * through a frame that was open during a system call is mispredicted. */
static ALWAYS_INLINE int socket_receive(struct socket *socket, floop_result *bytes,
                                        union address *sender)
{
    struct network *network = socket_network(socket);
    char *buffer = network_claim_buffer(network);
    if (!buffer)
        return FLOOP_ENOMEM;
    const ssize_t count = os_socket_read(&socket->os, buffer, RECEIVE_SIZE, sender);
    if (count < 0)
        return (int)count;
    *bytes = network_take_bytes(network, (size_t)count);
    return 0;
}

/* Cancels a socket that could not be set up, and fails with "CALL: cannot VERB ADDRESS: CAUSE". */
floop_id socket_abandon(struct socket *socket, int code, const char *verb,
                        const union address *address, const char *call);

/* Fails, naming `call` and the address, unless there are bytes and the queue has room for them. */
int socket_check_send(const struct socket *socket, const void *bytes, size_t size, size_t queued,
                      const union address *to, const char *call);

#endif
