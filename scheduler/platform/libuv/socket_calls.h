/* What sockets.c needs from each system. The system also defines socket_accept and
 * socket_connect_error. Each call that returns an int returns 0 or an error code. */
#ifndef SCHEDULER_PLATFORM_LIBUV_SOCKET_CALLS_H
#define SCHEDULER_PLATFORM_LIBUV_SOCKET_CALLS_H

#include "scheduler/platform/channel.h"

struct sockaddr;

/* Whether a TCP server needs SO_REUSEADDR to start again while its old connections wind down. On
 * Windows it does not, and the option would let it take a live server's port. */
extern const bool restart_needs_shared_port;

/* Makes a socket that does not block, and that no child inherits. */
int socket_create(int family, int type, floop_descriptor *opened);
void socket_discard(floop_descriptor socket);

/* Returns the count, or -1 with the cause in socket_last_error. */
ptrdiff_t socket_send_datagram(floop_descriptor socket, const char *bytes, size_t size,
                               const struct sockaddr *to, unsigned to_size);

/* The code of the call on a socket that has just failed. */
int socket_last_error(void);

/* Returns false with the cause in socket_last_error. An unfinished connect is no failure. */
bool socket_begin_to_connect(floop_descriptor socket, const struct sockaddr *to, unsigned to_size);

/* Closes the socket if it fails. */
int socket_make_channel(struct poller *poller, floop_descriptor socket, struct channel **opened);
floop_descriptor socket_of_channel(const struct channel *channel);

#endif
