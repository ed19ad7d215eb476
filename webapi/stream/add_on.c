/* Streams whose bytes come from an add-on. */
#include "webapi/stream/stream.h"

struct add_on_stream {
    struct stream stream;
    floop_stream_provider provider;
};

static const floop_stream_provider *provider_of(struct stream *stream)
{
    return &CONTAINER_OF(stream, struct add_on_stream, stream)->provider;
}

static ptrdiff_t pull(struct stream *stream, char *bytes, size_t room)
{
    const floop_stream_provider *provider = provider_of(stream);
    const ptrdiff_t count = provider->pull(stream->source.loop, provider->self, bytes, room);
    if (count < 0 && count != -EAGAIN && count == floop_last_error())
        stream_note_error(stream, result_last_error());
    return count;
}

static void tell_of_close(struct stream *stream)
{
    guard_hook(stream->source.loop, provider_of(stream)->ended, provider_of(stream)->self);
}

static struct stream_label label(const struct stream *stream)
{
    (void)stream;
    return (struct stream_label){"the stream"};
}

static const struct stream_type type = {STREAM_SOURCE_TYPE("stream of an add-on"), .read = pull,
                                        .close = tell_of_close, .label = label};

floop_id floop_add_stream(floop *loop, const floop_stream_provider *provider)
{
    if (guard_admit(loop, __func__))
        return 0;
    if (!provider || !provider->pull) {
        fail_null(__func__, provider ? "pull function" : "provider");
        return 0;
    }
    if (floop_check_reserved(provider->reserved, sizeof provider->reserved, __func__))
        return 0;
    struct add_on_stream *made = stream_open(loop, &type, sizeof *made, CHANNEL_READABLE, __func__);
    if (!made)
        return 0;
    made->provider = *provider;
    stream_await_listener(&made->stream);
    return made->stream.source.id;
}

int floop_wake_stream(floop *loop, floop_id stream)
{
    const int error = guard_settle(loop, __func__);
    if (error || !callback_find(loop, stream).record)
        return error;
    struct stream *found = source_require(loop, stream, &type.source, __func__);
    if (!found)
        return floop_last_error();
    if (found->stage == STREAM_OPEN)
        stream_on_ready(found, CHANNEL_READABLE);
    return 0;
}
