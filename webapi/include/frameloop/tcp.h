/* TCP servers and sockets.
 *
 * A socket is a two-way stream, and <frameloop/stream.h> has its events and rules. Every call there
 * takes a TCP socket. The calls here that have the same names take nothing else. */
#ifndef FRAMELOOP_TCP_H
#define FRAMELOOP_TCP_H

#include <frameloop/net.h>
#include <frameloop/stream.h>

FLOOP_BEGIN_DECLS

typedef struct floop_tcp_listen_options {
    int backlog;    /* connections that may wait to be accepted; default the system's most */
    bool ipv6_only; /* "::" takes no IPv4 connections */
    void *reserved[4];
} floop_tcp_listen_options;

/* Makes a server; port 0 picks a free one. Fails at once if the address cannot be used. Cancel the
 * id to stop listening; its connections go on. Its events:
 *
 *   "listening"   a next-tick, so a listener added after this call hears it
 *   "connection"  `detail.id` is the new socket; with no listener, connections wait
 *   "error"       a connection cannot be accepted, as with no free descriptor; the server tries
 *                 again every 100 ms */
FLOOP_API floop_id floop_tcp_listen(floop *loop, const char *ip, int port,
                                    const floop_tcp_listen_options *options);

/* Connects to a name or an address, trying each address of a name in turn. Fulfils with the socket,
 * in `id`; a refusal arrives in the pending phase. `signal` may be NULL, and covers only the
 * attempt: floop_bind ties the socket to one. */
FLOOP_API floop_promise *floop_tcp_connect(floop *loop, const char *host, int port,
                                           floop_signal *signal);

/* Sends small writes at once, turning Nagle's algorithm off. */
FLOOP_API int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay);

/* As floop_stream_write, floop_stream_queued and so on. */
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
