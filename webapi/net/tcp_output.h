/* Sending on a TCP socket, in order, without blocking and without SIGPIPE. */
#ifndef WEBAPI_NET_TCP_OUTPUT_H
#define WEBAPI_NET_TCP_OUTPUT_H

#include "webapi/net/socket.h"

/* All zero at first. When libuv has emptied it, or has failed, the socket is made ready. */
struct tcp_output {
    struct batch *sending; /* libuv has it */
    struct batch *filling; /* what has been written since */
    int error;             /* the stream is broken */
    bool has_drained;      /* the owner clears this */
};

/* Returns 0, or an error code. Unless that is also in `error`, none of the bytes were sent. */
int tcp_output_write(struct tcp_output *output, struct socket *socket, const char *bytes,
                     size_t size);

size_t tcp_output_size(const struct tcp_output *output);

static inline bool tcp_output_is_idle(const struct tcp_output *output)
{
    return !output->sending;
}

/* For a socket whose handle is closing. */
void tcp_output_drop(struct tcp_output *output);

#endif
