/* TCP servers and sockets. Both are sources: see <frameloop/source.h>.
 *
 * A socket's events:
 *
 *   "data"   bytes have arrived; they are the detail
 *   "end"    the peer will send no more
 *   "drain"  floop_tcp_queued has fallen to 0
 *   "error"  the detail names the cause and the peer; the socket is then destroyed
 *   "close"  the last event: a next-tick once both sides have ended, else in the close phase. The
 *            detail is the error, if there was one
 *
 * Bytes are taken from the kernel only as they are delivered. So none are lost before there is a
 * "data" listener or a read, and a peer that is faster than the callbacks has to wait. */
#ifndef FRAMELOOP_TCP_H
#define FRAMELOOP_TCP_H

#include <frameloop/net.h>
#include <frameloop/source.h>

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

/* Sends `bytes`, and queues a copy of what the kernel has no room for. Fails with -EPIPE after
 * floop_tcp_end, and with FLOOP_ELIMIT, sending none of them, if they and the queue together are
 * past FLOOP_LIMIT_WRITE_QUEUE. If the connection is broken, it fails and "error" follows. */
FLOOP_API int floop_tcp_write(floop *loop, floop_id socket, const void *bytes, size_t size);

/* How many written bytes wait for the peer; 0 for a stale id. While there are any, a writer should
 * wait for "drain" or floop_tcp_flush. */
FLOOP_API size_t floop_tcp_queued(floop *loop, floop_id socket);

/* Fulfils once no written bytes wait: in the pending phase, if none do now. Rejects with the
 * socket's error, or FLOOP_EABORTED if it is destroyed first. `signal` may be NULL. */
FLOOP_API floop_promise *floop_tcp_flush(floop *loop, floop_id socket, floop_signal *signal);

/* For async functions, in place of a "data" listener: fulfils with the next bytes, or with a `size`
 * of 0 at the end. It rejects as floop_tcp_flush does, and an abort loses no bytes. Between one
 * read and the next, the peer's end or error waits too. Before the first read, or after
 * floop_tcp_end, it closes the socket, but a later read still gives that end or error. */
FLOOP_API floop_promise *floop_tcp_read(floop *loop, floop_id socket, floop_signal *signal);

/* Holds back or resumes "data" and "end", as while the place that the bytes go to is full. */
FLOOP_API int floop_tcp_pause(floop *loop, floop_id socket, bool paused);

/* Ends our side once the queue is sent. The socket closes when the peer's end has been reached too,
 * so keep reading. A second call does nothing. */
FLOOP_API int floop_tcp_end(floop *loop, floop_id socket);

/* Closes the socket now, dropping what is queued. "close" follows in the close phase, even if the
 * socket did not keep the loop alive. A second call does nothing. */
FLOOP_API int floop_tcp_destroy(floop *loop, floop_id socket);

/* Sends small writes at once, turning Nagle's algorithm off. */
FLOOP_API int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay);

/* By default the peer's end also ends our side, once "end" and its microtasks have run. A half-open
 * socket may go on writing until floop_tcp_end. */
FLOOP_API int floop_tcp_set_half_open(floop *loop, floop_id socket, bool half_open);

FLOOP_END_DECLS

#endif
