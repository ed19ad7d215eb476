/* A TCP socket's life: reading, ending and closing. */
#ifndef WEBAPI_NET_TCP_SOCKET_H
#define WEBAPI_NET_TCP_SOCKET_H

#include "webapi/io/request.h"
#include "webapi/net/tcp_output.h"

enum tcp_stage {
    TCP_STAGE_OPEN,
    TCP_STAGE_FAILED,  /* The descriptor is closed, and "error" is yet to fire. */
    TCP_STAGE_CLOSING, /* The descriptor is closed, and "close" is yet to fire. */
};

struct tcp_socket {
    struct socket socket;
    struct tcp_output output;
    struct list reads, flushes; /* lists of tcp_waits, the oldest first */
    enum tcp_stage stage;
    int error;
    bool is_readable;
    bool has_hung_up; /* The platform reports no more, so each read queues the next by itself. */
    bool is_paused;
    /* The program uses floop_tcp_read, so the peer's end is not taken until the program reads again
     * or ends our side. */
    bool is_pulled;
    bool is_half_open;
    bool peer_has_ended;
    bool is_ending; /* Our side is to end once the output is idle. */
    bool has_ended;
};

/* A call of floop_tcp_read or floop_tcp_flush whose promise is pending. */
struct tcp_wait {
    struct request request;
    struct list link;
};

extern const struct source_type tcp_socket_type;

/* Makes a socket with no descriptor yet, or fails naming `call`. */
struct tcp_socket *tcp_socket_open(floop *loop, const char *call);

/* Starts or resumes looking for input. Call this when the socket connects or gets a new reader. */
void tcp_socket_start_reading(struct tcp_socket *tcp);

/* Ends our side, now or once the output is idle. */
void tcp_socket_end(struct tcp_socket *tcp);

/* Closes an open socket abruptly. `error` is 0 if the program asked for that. */
void tcp_socket_destroy(struct tcp_socket *tcp, int error);

/* The error of a connection that has failed, naming its peer. */
floop_result tcp_connection_error(const union address *peer, int error);

/* What a read gives at the end of the stream. */
static inline floop_result tcp_end_of_stream(void)
{
    return (floop_result){.type = FLOOP_BYTES, .bytes = ""};
}

#endif
