/* Sending a stream's bytes in order, and ending our side. */
#ifndef WEBAPI_STREAM_WRITING_H
#define WEBAPI_STREAM_WRITING_H

#include "webapi/stream/stream.h"

/* Sends the bytes, and queues what the transport does not take: as a copy if `owner` is NULL, and
 * otherwise by holding that. Returns false if it fails. Unless the stream is broken then, memory
 * was short and no byte was sent. */
bool stream_write(struct stream *stream, const char *bytes, size_t size, const floop_result *owner);

/* Moves all of `bytes` to the stream's queue, whatever its limit. */
void stream_write_all_of(struct stream *stream, struct unsent *bytes);

/* Fails with FLOOP_ELIMIT: `size` bytes for `receiver`, with those `queued`, are too many. */
int fail_write_queue(const floop *loop, size_t size, size_t queued, const char *receiver,
                     const char *call);

/* Rejects all that wait to write, or for what they wrote. */
void stream_fail_writers(struct stream *stream, floop_result reason);

/* The step of a writable stream's task. It sends one block at most. */
void stream_send_queued(struct stream *stream);

/* Ends our side, now or once nothing is unsent. */
void stream_end(struct stream *stream);

#endif
