/* The program's calls on a stream. They serve floop_stream_* and floop_tcp_* alike. */
#ifndef WEBAPI_STREAM_CALLS_H
#define WEBAPI_STREAM_CALLS_H

#include "webapi/stream/stream.h"

/* A public call: its name, the type of stream that it takes, and the stream that it was given. */
struct stream_call {
    const char *name;
    const struct source_type *type;
    floop *loop;
    floop_id id;
};

/* Returns the stream if it is open and goes in those directions, or else fails. */
struct stream *stream_require_open(struct stream_call call, unsigned directions);

int stream_call_write(struct stream_call call, const void *bytes, size_t size);
size_t stream_call_queued(struct stream_call call);
floop_promise *stream_call_flush(struct stream_call call, floop_signal *signal);
floop_promise *stream_call_read(struct stream_call call, enum piece_kind kind,
                                floop_signal *signal);
int stream_call_pause(struct stream_call call, bool paused);
int stream_call_end(struct stream_call call);
int stream_call_destroy(struct stream_call call);
int stream_call_set_half_open(struct stream_call call, bool half_open);

/* As stream_call_write, for a caller that keeps the queue short by itself. */
int stream_write_past_limit(struct stream_call call, const void *bytes, size_t size);

/* These two start a wait of the caller's own. They may settle it at once, with an error too. */
void stream_begin_read(struct stream_call call, struct stream_wait *wait);
void stream_begin_flush(struct stream_call call, struct stream_wait *wait);

/* The `ended` of a request that is a stream_wait. */
request_fn stream_wait_free;

#endif
