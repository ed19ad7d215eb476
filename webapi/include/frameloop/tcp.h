/* TCP servers and sockets.
 *
 * A socket is a two-way stream. <frameloop/stream.h> has its events and rules, and every call there
 * takes a TCP socket. */
#ifndef FRAMELOOP_TCP_H
#define FRAMELOOP_TCP_H

#include <frameloop/net.h>
#include <frameloop/stream.h>

FLOOP_BEGIN_DECLS

typedef struct floop_tcp_listen_options {
    int backlog;    /* connections that may wait to be accepted; default the system's maximum */
    bool ipv6_only; /* "::" takes no IPv4 connections */
    void *reserved[4];
} floop_tcp_listen_options;

/* Makes a server; port 0 picks a free one. Fails at once if the address cannot be used. Cancel the
 * id to stop listening; the connections stay open. Its events:
 *
 *   "listening"   It fires as a next-tick, so a listener added after this call hears it.
 *   "connection"  `detail.id` is the new socket. While there is no listener, connections wait.
 *   "error"       A connection cannot be accepted, as when no descriptor is free. The server
 *                 tries again every 100 ms. */
FLOOP_API floop_id floop_tcp_listen(floop *loop, const char *ip, int port,
                                    const floop_tcp_listen_options *options);

/* Connects to a name or an address, and fulfils with the socket, in `id`. A refusal rejects in the
 * pending phase. A name's addresses are tried one after another, each for as long as the system
 * allows.
 *
 * `signal` may be NULL. It covers the whole attempt, and not the socket. To close the socket at an
 * abort, use floop_bind. */
FLOOP_API floop_promise *floop_tcp_connect(floop *loop, const char *host, int port,
                                           floop_signal *signal);

/* Sends small writes at once, turning Nagle's algorithm off. */
FLOOP_API int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay);

/* These are floop_stream_write, floop_stream_queued and so on, but take only TCP sockets. */
FLOOP_API int floop_tcp_write(floop *loop, floop_id socket, const void *bytes, size_t size);
FLOOP_API size_t floop_tcp_queued(floop *loop, floop_id socket);
FLOOP_API floop_promise *floop_tcp_flush(floop *loop, floop_id socket, floop_signal *signal);
FLOOP_API floop_promise *floop_tcp_read(floop *loop, floop_id socket, floop_signal *signal);
FLOOP_API int floop_tcp_pause(floop *loop, floop_id socket, bool paused);
FLOOP_API int floop_tcp_end(floop *loop, floop_id socket);
FLOOP_API int floop_tcp_destroy(floop *loop, floop_id socket);
FLOOP_API int floop_tcp_set_half_open(floop *loop, floop_id socket, bool half_open);

FLOOP_END_DECLS

#endif
