#include "webapi/net/tcp_socket.h"

#include <frameloop/tcp.h>

#include "webapi/stream/calls.h"

static struct stream_label label(const struct stream *stream)
{
    const struct address_label peer = address_label(&((const struct tcp_socket *)stream)->peer);
    return stream_label_format("the connection to %s", peer.text);
}

const struct stream_type tcp_socket_type = CHANNEL_STREAM_TYPE("TCP socket", label);

struct stream *tcp_socket_open(floop *loop, struct channel *channel, const union address *peer,
                               const char *call)
{
    struct tcp_socket *tcp =
        channel_stream_open(loop, &tcp_socket_type, sizeof *tcp, channel, call);
    if (!tcp)
        return NULL;
    tcp->peer = *peer;
    return &tcp->base.stream;
}

#define THIS_CALL ((struct stream_call){__func__, &tcp_socket_type.source, loop, socket})

int floop_tcp_write(floop *loop, floop_id socket, const void *bytes, size_t size)
{
    return stream_call_write(THIS_CALL, bytes, size);
}

size_t floop_tcp_queued(floop *loop, floop_id socket)
{
    return stream_call_queued(THIS_CALL);
}

floop_promise *floop_tcp_flush(floop *loop, floop_id socket, floop_signal *signal)
{
    return stream_call_flush(THIS_CALL, signal);
}

floop_promise *floop_tcp_read(floop *loop, floop_id socket, floop_signal *signal)
{
    return stream_call_read(THIS_CALL, PIECE_BYTES, signal);
}

int floop_tcp_pause(floop *loop, floop_id socket, bool paused)
{
    return stream_call_pause(THIS_CALL, paused);
}

int floop_tcp_end(floop *loop, floop_id socket)
{
    return stream_call_end(THIS_CALL);
}

int floop_tcp_destroy(floop *loop, floop_id socket)
{
    return stream_call_destroy(THIS_CALL);
}

int floop_tcp_set_half_open(floop *loop, floop_id socket, bool half_open)
{
    return stream_call_set_half_open(THIS_CALL, half_open);
}

int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay)
{
    struct stream *stream = stream_require_open(THIS_CALL, 0);
    if (!stream)
        return floop_last_error();
    const int error =
        socket_set_no_delay(CONTAINER_OF(stream, struct channel_stream, stream)->channel, no_delay);
    return error ? floop_fail(error, "%s: %s", __func__, floop_strerror(error)) : 0;
}
