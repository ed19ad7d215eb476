/* Sending on a TCP socket, in order, without blocking and without SIGPIPE. */
#ifndef WEBAPI_NET_TCP_OUTPUT_H
#define WEBAPI_NET_TCP_OUTPUT_H

#include "webapi/net/socket.h"

/* The bytes that the kernel has had no room for. It is all zero at first. Once libuv has sent them
 * all, or has failed, the socket is made ready. */
struct tcp_output {
    struct batch *sending; /* the batch that libuv is writing, or NULL */
    struct batch *filling; /* what the program has written since, or NULL */
    int error;             /* the error that has broken the stream, or 0 */
    bool has_drained;      /* It is set as the output becomes idle. The socket's task clears it. */
};

/* Sends the bytes, and queues a copy of what the kernel does not take. Returns 0 or an error code.
 * If `output->error` is still 0 after a failure, no byte was sent and the stream is intact. */
int tcp_output_write(struct tcp_output *output, struct socket *socket, const char *bytes,
                     size_t size);

size_t tcp_output_size(const struct tcp_output *output);

static inline bool tcp_output_is_idle(const struct tcp_output *output)
{
    return !output->sending;
}

/* Frees the bytes that libuv has not been given. Call this once the socket's handle is closing. */
void tcp_output_drop(struct tcp_output *output);

#endif
