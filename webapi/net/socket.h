/* What TCP and UDP sockets share.
 *
 * libuv would read every ready socket, up to 2 MiB of each, before a frame could run, and each read
 * would need a buffer until its callback's turn. So its offers are declined, which leaves only the
 * news that a socket is readable, and the socket's own task reads into the loop's one buffer. */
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
    size_t writers;            /* TCP sockets that libuv is writing to */
};

/* The first member of its owner, which initialises the handle. */
struct socket {
    struct source source;
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_udp_t udp;
    };
    union address peer; /* of no family if there is none */
};

/* As source_open. */
void *socket_open(floop *loop, const struct source_type *type, size_t size, const char *call);

/* It is there from the loop's first socket on. */
struct network *socket_network(const struct socket *socket);

/* Negative if there is none. */
int socket_fd(const struct socket *socket);

/* A uv_alloc_cb, after which libuv's read callback gets UV_ENOBUFS. */
void socket_decline_read(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer);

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
    socklen_t sender_size = sizeof *sender;
    const ssize_t count = recvfrom(socket_fd(socket), buffer, RECEIVE_SIZE, 0,
                                   sender ? &sender->any : NULL, sender ? &sender_size : NULL);
    if (count < 0)
        return -errno;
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
