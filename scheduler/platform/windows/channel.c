#include "scheduler/platform/windows/channel.h"

#include "scheduler/platform/common/channel_events.h"

unsigned channel_directions(const struct channel *channel)
{
    return channel->directions;
}

void channel_set_listener(struct channel *channel, channel_fn *fn, void *data)
{
    channel->fn = fn;
    channel->data = data;
}

void channel_watch(struct channel *channel, unsigned events)
{
    if (change_watched_events(&channel->events, events, &channel->poller->writers))
        channel->calls->watch(channel);
}

ptrdiff_t channel_read(struct channel *channel, char *bytes, size_t room)
{
    return channel->calls->read(channel, bytes, room);
}

ptrdiff_t channel_peek(const struct channel *channel)
{
    return channel->calls->peek(channel);
}

ptrdiff_t channel_write(struct channel *channel, const char *bytes, size_t size)
{
    return channel->calls->write(channel, bytes, size);
}

size_t channel_unread(const struct channel *channel)
{
    return channel->calls->unread(channel);
}

void channel_shut_down(struct channel *channel)
{
    channel->calls->shut_down(channel);
}

int socket_accept(struct channel *server, union address *peer, struct channel **opened)
{
    return server->calls->accept(server, peer, opened);
}

void channel_close(struct channel *channel)
{
    if (!channel)
        return;
    channel_watch(channel, 0);
    channel->calls->close(channel);
}
