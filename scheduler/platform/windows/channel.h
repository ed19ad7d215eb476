/* Windows has other calls for sockets, pipes, consoles and files, so each kind of channel brings a
 * table of its own. The door's channel.h says what the calls do. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_CHANNEL_H
#define SCHEDULER_PLATFORM_WINDOWS_CHANNEL_H

#include "scheduler/platform/channel.h"
#include "scheduler/platform/libuv/uv_poller.h"
#include "scheduler/platform/sockets.h"

struct channel_calls {
    void (*watch)(struct channel *channel); /* `events` has changed. */
    ptrdiff_t (*read)(struct channel *channel, char *bytes, size_t room);
    ptrdiff_t (*peek)(const struct channel *channel);
    ptrdiff_t (*write)(struct channel *channel, const char *bytes, size_t size);
    size_t (*unread)(const struct channel *channel);
    void (*shut_down)(struct channel *channel);
    int (*accept)(struct channel *server, union address *peer, struct channel **opened);
    void (*close)(struct channel *channel); /* It frees the channel, at once or later. */
};

/* The first member of each kind's own struct. */
struct channel {
    const struct channel_calls *calls;
    struct poller *poller;
    channel_fn *fn;
    void *data;
    unsigned char directions;
    unsigned char events;
};

bool is_socket(floop_descriptor fd);

/* Makes a channel of a socket, and makes that non-blocking. After a failure the socket is still the
 * caller's. Returns 0 or an error code. */
int socket_channel_open(struct poller *poller, SOCKET socket, struct channel **opened);

#endif
