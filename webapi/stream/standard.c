/* The process's own three streams. */
#include <frameloop/stream.h>

#include "webapi/stream/channel_stream.h"

struct standard_streams {
    floop_id ids[STANDARD_STREAMS];
};

static floop_id open_standard(floop *loop, enum standard_stream which, const char *call)
{
    static const struct stream_label labels[] = {
        {"standard input"}, {"standard output"}, {"standard error"}};
    struct channel *channel = NULL;
    const int error = channel_open_standard(io_poller(loop), which, &channel);
    if (error) {
        floop_fail(error, "%s: cannot use %s: %s", call, labels[which].text, floop_strerror(error));
        return 0;
    }
    struct stream *stream = pipe_stream_open(loop, channel, labels[which], call);
    if (!stream)
        return 0;
    if (which == STANDARD_INPUT)
        stream_await_listener(stream);
    else
        floop_keep_alive(loop, stream->source.id, false);
    return stream->source.id;
}

static floop_id get_standard(floop *loop, enum standard_stream which, const char *call)
{
    static const struct local_type type = {.size = sizeof(struct standard_streams)};
    if (guard_admit(loop, call))
        return 0;
    struct standard_streams *streams = local_get(loop, &type);
    if (!streams) {
        fail_no_memory(call);
        return 0;
    }
    if (!callback_find(loop, streams->ids[which]).record)
        streams->ids[which] = open_standard(loop, which, call);
    return streams->ids[which];
}

floop_id floop_stdin(floop *loop)
{
    return get_standard(loop, STANDARD_INPUT, __func__);
}

floop_id floop_stdout(floop *loop)
{
    return get_standard(loop, STANDARD_OUTPUT, __func__);
}

floop_id floop_stderr(floop *loop)
{
    return get_standard(loop, STANDARD_ERROR, __func__);
}
