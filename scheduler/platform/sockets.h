/* Making sockets, each of which is a channel. A platform with no libuv has none. No call here
 * waits, and each that returns an int returns 0 or an error code. */
#ifndef SCHEDULER_PLATFORM_SOCKETS_H
#define SCHEDULER_PLATFORM_SOCKETS_H

#include <stdbool.h>

#include <uv.h>

#include "scheduler/platform/channel.h"

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct binding {
    bool ipv6_only;
    bool shares_port; /* This and the next are for UDP. */
    bool broadcasts;
};

int socket_listen(struct poller *poller, const union address *address, struct binding binding,
                  int backlog, struct channel **opened);

/* Takes one connection from a server of either kind, or returns -EAGAIN if none waits. With no free
 * descriptor the connection goes on waiting. `peer` may be NULL. */
int socket_accept(struct channel *server, union address *peer, struct channel **opened);

/* Begins to connect. Once the channel is writable, socket_connect_error says how that went. */
int socket_connect(struct poller *poller, const union address *address, struct channel **opened);
int socket_connect_error(const struct channel *socket);

int socket_set_no_delay(struct channel *socket, bool no_delay);
int socket_local_address(const struct channel *socket, union address *address);

/* UDP. The last two return a count of bytes or an error code, as channel_read does. */
int socket_bind_datagrams(struct poller *poller, const union address *address,
                          struct binding binding, struct channel **opened);
ptrdiff_t socket_receive_from(struct channel *socket, char *bytes, size_t room,
                              union address *sender);
ptrdiff_t socket_send_to(struct channel *socket, const char *bytes, size_t size,
                         const union address *to);

/* Sockets that are named by a path, between the programs of one machine. */

/* The most bytes that such a path may have. */
size_t local_socket_longest_path(void);

/* Takes the place of a socket that nobody listens on any more. The path is removed when the channel
 * closes. */
int local_socket_listen(struct poller *poller, const char *path, int backlog,
                        struct channel **opened);

/* Connects at once. Returns -EAGAIN if the server has no room for another connection yet. */
int local_socket_connect(struct poller *poller, const char *path, struct channel **opened);

/* A path to the same socket that holds in any directory, or NULL if there is none that is short
 * enough. The caller frees it. */
char *local_socket_resolve(const char *path);

#endif
