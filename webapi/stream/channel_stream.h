/* Streams whose transport is a channel: a socket, a pipe or a terminal. */
#ifndef WEBAPI_STREAM_CHANNEL_STREAM_H
#define WEBAPI_STREAM_CHANNEL_STREAM_H

#include "webapi/stream/stream.h"

/* It is the first member of a larger struct, its owner. */
struct channel_stream {
    struct stream stream;
    struct channel *channel; /* It is NULL once the stream is no longer open. */
};

ptrdiff_t channel_stream_read(struct stream *stream, char *bytes, size_t room);
ptrdiff_t channel_stream_peek(const struct stream *stream);
ptrdiff_t channel_stream_write(struct stream *stream, const char *bytes, size_t size);
void channel_stream_watch(struct stream *stream, unsigned events);
int channel_stream_shut_down(struct stream *stream);
void channel_stream_close(struct stream *stream);

#define CHANNEL_STREAM_TYPE(name, label)                                                          \
    {                                                                                             \
        STREAM_SOURCE_TYPE(name), channel_stream_read, channel_stream_peek, channel_stream_write, \
            channel_stream_watch, channel_stream_shut_down, channel_stream_close, label, false    \
    }

/* How many bytes have arrived since the stream opened, whether they have been read or not. */
uint64_t channel_stream_arrived(const struct stream *stream);

/* As stream_open, for a type from CHANNEL_STREAM_TYPE. If it fails, it closes the channel. */
void *channel_stream_open(floop *loop, const struct stream_type *type, size_t size,
                          struct channel *channel, const char *call);

/* The same for a stream that needs no owner of its own. Messages call it `label`. */
struct stream *pipe_stream_open(floop *loop, struct channel *channel, struct stream_label label,
                                const char *call);

#endif
