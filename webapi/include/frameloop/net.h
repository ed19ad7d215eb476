/* Addresses and name look-up, for <frameloop/tcp.h> and <frameloop/udp.h>.
 *
 * Where a call takes an `ip`, that is an IPv4 or IPv6 address as text, or "localhost" for
 * 127.0.0.1. Bind to "0.0.0.0" for every IPv4 interface, or to "::" for IPv6 as well. */
#ifndef FRAMELOOP_NET_H
#define FRAMELOOP_NET_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

typedef struct floop_address {
    char ip[64]; /* such as "127.0.0.1", "::1" or "fe80::1%eth0" */
    int port;
} floop_address;

/* Gives the address that a server or socket is bound to. Use it to learn which port 0 picked. */
FLOOP_API int floop_local_address(floop *loop, floop_id socket, floop_address *address);

/* Gives the address of a TCP socket's peer, or of the sender of a UDP socket's latest "message". */
FLOOP_API int floop_peer_address(floop *loop, floop_id socket, floop_address *address);

/* Resolves `host` on the thread pool, as getaddrinfo does. Fulfils, in the poll phase, with a list
 * of its addresses as text, best first. `signal` may be NULL; an abort rejects at once, and
 * then neither floop_run nor floop_destroy waits for the resolver. */
FLOOP_API floop_promise *floop_lookup(floop *loop, const char *host, floop_signal *signal);

FLOOP_END_DECLS

#endif
