/* A page's only channels are its standard output and error, which never have to wait. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "scheduler/platform/channel.h"
#include "scheduler/platform/files.h"
#include "scheduler/platform/output.h"
#include "scheduler/platform/threadless/arrivals.h"

struct channel {
    struct arrival writable;
    struct poller *poller;
    int fd;
    channel_fn *fn;
    void *data;
};

void output_report(const char *message)
{
    (void)fprintf(stderr, "frameloop: %s\n", message);
}

static void tell_listener(struct arrival *arrival)
{
    struct channel *channel = CONTAINER_OF(arrival, struct channel, writable);
    poller_add_arrival(channel->poller, arrival);
    channel->fn(channel->data, CHANNEL_WRITABLE);
}

int channel_adopt(struct poller *poller, floop_descriptor fd, struct channel **opened)
{
    (void)poller;
    (void)fd;
    (void)opened;
    return -ENOTSUP;
}

int channel_open_standard(struct poller *poller, enum standard_stream which,
                          struct channel **opened)
{
    if (which == STANDARD_INPUT)
        return -ENOTSUP;
    struct channel *channel = malloc(sizeof *channel);
    if (!channel)
        return -ENOMEM;
    *channel = (struct channel){.writable = {.take_in = tell_listener, .keeps_alive = true},
                                .poller = poller,
                                .fd = which == STANDARD_OUTPUT ? STDOUT_FILENO : STDERR_FILENO};
    list_init(&channel->writable.link);
    *opened = channel;
    return 0;
}

unsigned channel_directions(const struct channel *channel)
{
    (void)channel;
    return CHANNEL_WRITABLE;
}

void channel_set_listener(struct channel *channel, channel_fn *fn, void *data)
{
    channel->fn = fn;
    channel->data = data;
}

void channel_watch(struct channel *channel, unsigned events)
{
    if (events & CHANNEL_WRITABLE)
        poller_add_arrival(channel->poller, &channel->writable);
    else
        list_remove(&channel->writable.link);
}

ptrdiff_t channel_write(struct channel *channel, const char *bytes, size_t size)
{
    const ssize_t count = write(channel->fd, bytes, size);
    return count < 0 ? -errno : count;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other channels fill it. */
ptrdiff_t channel_read(struct channel *channel, char *bytes, size_t room)
{
    (void)bytes;
    (void)room;
    return channel_peek(channel);
}

ptrdiff_t channel_peek(const struct channel *channel)
{
    (void)channel;
    return 0;
}

size_t channel_unread(const struct channel *channel)
{
    (void)channel;
    return 0;
}

void channel_shut_down(struct channel *channel)
{
    (void)channel;
}

void channel_close(struct channel *channel)
{
    if (channel)
        list_remove(&channel->writable.link);
    free(channel);
}
