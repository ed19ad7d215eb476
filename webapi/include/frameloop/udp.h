/* UDP sockets. Each is a source: see <frameloop/source.h>. Cancel its id to close it. Its events:
 *
 *   "message"  A datagram has arrived, and is the detail; floop_peer_address gives its sender.
 *              While there is no listener, datagrams wait in the kernel, as long as it has room.
 *   "error"    A queued send or a receive has failed. The socket stays open. */
#ifndef FRAMELOOP_UDP_H
#define FRAMELOOP_UDP_H

#include <frameloop/net.h>
#include <frameloop/source.h>

FLOOP_BEGIN_DECLS

typedef struct floop_udp_options {
    bool broadcast;     /* allow sending to a broadcast address */
    bool reuse_address; /* share the port with other sockets that set this */
    bool ipv6_only;     /* "::" takes no IPv4 datagrams */
    void *reserved[4];
} floop_udp_options;

/* Makes a socket; port 0 picks a free one. Fails at once if the address cannot be used. */
FLOOP_API floop_id floop_udp_bind(floop *loop, const char *ip, int port,
                                  const floop_udp_options *options);

/* Sends one datagram, or queues a copy if the kernel has no room. Fails with FLOOP_EMSGSIZE if it
 * is too long, and with FLOOP_ELIMIT past FLOOP_LIMIT_WRITE_QUEUE. To send to a host's name,
 * resolve it with floop_lookup first. */
FLOOP_API int floop_udp_send(floop *loop, floop_id socket, const char *ip, int port,
                             const void *bytes, size_t size);

FLOOP_END_DECLS

#endif
