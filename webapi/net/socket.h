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

/* The receive buffers of one loop. It holds a reference to each. */
struct network {
    floop_result buffer;
    floop_result small_buffer;
};

/* The first member of a TCP socket, TCP server or UDP socket, which initialises the libuv
 * handle. */
struct socket {
    struct source source;
    struct os_socket os;
    union address peer; /* Its family is AF_UNSPEC if there is no peer. */
};

/* As source_open, but it also makes sure that the loop has its `struct network`. */
void *socket_open(floop *loop, const struct source_type *type, size_t size, const char *call);

/* The receive buffers of the socket's loop. This cannot fail, since socket_open has made the
 * struct. */
struct network *socket_network(const struct socket *socket);

/* Closes the handle. That is harmless if it is closing already, or was never initialised. */
void socket_close(struct socket *socket);

/* Returns RECEIVE_SIZE bytes to read into, or NULL with no memory. */
char *network_claim_buffer(struct network *network);

/* Makes a result of the first `count` bytes of the claimed buffer. The caller releases it. */
floop_result network_take_bytes(struct network *network, size_t count);

/* Reads once, without waiting, and returns 0 or an error code. On success the caller releases
 * `bytes`, and `sender`, unless it is NULL, says where they came from. This is inline because the
 * processor mispredicts each return through a frame that was open during a system call. */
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

/* Fails, naming `call`, if `bytes` is NULL but `size` is not 0. Also fails, naming `to` as well, if
 * `size` and the `queued` bytes together are past FLOOP_LIMIT_WRITE_QUEUE. */
int socket_check_send(const struct socket *socket, const void *bytes, size_t size, size_t queued,
                      const union address *to, const char *call);

#endif
