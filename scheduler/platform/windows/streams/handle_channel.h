/* What every channel but a socket has in common.
 *
 * Windows tells when a transfer is over, and never that a handle has room. So a write is begun with
 * a copy of the bytes, and gives -EAGAIN until the system has taken them. The owner then offers the
 * same bytes again, and only now are they counted. Whatever has been counted is therefore out of
 * this process, however that ends. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_STREAMS_HANDLE_CHANNEL_H
#define SCHEDULER_PLATFORM_WINDOWS_STREAMS_HANDLE_CHANNEL_H

#include "scheduler/platform/windows/channel.h"

/* The most bytes in one write, and the room in the pipes that we make. */
enum {
    TRANSFER_SIZE = 64 << 10
};

struct handle_channel;

struct handle_calls {
    struct channel_calls channel;
    /* Returns which of the watched events hold, and sees that the bell will ring for the rest. */
    unsigned (*look)(struct handle_channel *channel);
    /* These two are for handle_channel_write. The first begins a write, and the second gives its
     * outcome, which is -EAGAIN while it goes on. */
    int (*send)(struct handle_channel *channel, const char *bytes, size_t size);
    int (*outcome)(struct handle_channel *channel);
};

/* The first member of each kind's own struct. */
struct handle_channel {
    struct channel channel;
    uv_async_t bell;  /* Any thread rings it when an event may have come to hold. */
    size_t uncounted; /* bytes that were sent, and have not been reported as written */
    bool has_shut_down;
};

/* Makes a zeroed channel of `size` bytes, or returns NULL. */
void *handle_channel_create(struct poller *poller, const struct handle_calls *calls, size_t size,
                            unsigned directions);

/* Nothing may ring the bell after this. */
void handle_channel_free(struct handle_channel *channel);

/* These are ready for a kind's table. */
void handle_channel_watch(struct channel *channel);
ptrdiff_t handle_channel_write(struct channel *channel, const char *bytes, size_t size);
size_t handle_channel_nothing_unread(const struct channel *channel);
void handle_channel_shut_down(struct channel *channel);

static inline DWORD transfer_size(size_t size)
{
    return size < TRANSFER_SIZE ? (DWORD)size : TRANSFER_SIZE;
}

#endif
