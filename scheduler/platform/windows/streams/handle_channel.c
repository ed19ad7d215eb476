#include "scheduler/platform/windows/streams/handle_channel.h"

#include <stdlib.h>

static const struct handle_calls *calls_of(const struct channel *channel)
{
    return (const struct handle_calls *)channel->calls;
}

/* The bell rings again for as long as an event holds, so the listener hears of it in each look. */
static unsigned look_and_ring(struct handle_channel *self)
{
    const unsigned events = calls_of(&self->channel)->look(self) & self->channel.events;
    if (events)
        uv_async_send(&self->bell);
    return events;
}

static void answer(uv_async_t *bell)
{
    struct handle_channel *self = CONTAINER_OF(bell, struct handle_channel, bell);
    const unsigned events = look_and_ring(self);
    if (events)
        self->channel.fn(self->channel.data, events);
}

void *handle_channel_create(struct poller *poller, const struct handle_calls *calls, size_t size,
                            unsigned directions)
{
    struct handle_channel *self = calloc(1, size);
    if (!self)
        return NULL;
    self->channel = (struct channel){
        .calls = &calls->channel, .poller = poller, .directions = (unsigned char)directions};
    uv_async_init(&poller->uv, &self->bell, answer);
    uv_unref((uv_handle_t *)&self->bell);
    return self;
}

static void free_owner(uv_handle_t *bell)
{
    free(CONTAINER_OF(bell, struct handle_channel, bell));
}

void handle_channel_free(struct handle_channel *channel)
{
    uv_close((uv_handle_t *)&channel->bell, free_owner);
}

void handle_channel_watch(struct channel *channel)
{
    look_and_ring((struct handle_channel *)channel);
}

ptrdiff_t handle_channel_write(struct channel *channel, const char *bytes, size_t size)
{
    struct handle_channel *self = (struct handle_channel *)channel;
    /* An owner that did not wait had no memory to keep the bytes, so these are other ones. */
    if (self->uncounted > 0 && !(channel->events & CHANNEL_WRITABLE))
        return -ENOMEM;
    if (self->uncounted == 0) {
        const int error = calls_of(channel)->send(self, bytes, transfer_size(size));
        if (error)
            return error;
        self->uncounted = transfer_size(size);
    }
    const int outcome = calls_of(channel)->outcome(self);
    if (outcome)
        return outcome;
    const size_t count = size < self->uncounted ? size : self->uncounted;
    self->uncounted -= count;
    return (ptrdiff_t)count;
}

size_t handle_channel_nothing_unread(const struct channel *channel)
{
    (void)channel;
    return 0;
}

void handle_channel_shut_down(struct channel *channel)
{
    ((struct handle_channel *)channel)->has_shut_down = true;
}
