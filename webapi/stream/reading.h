/* Taking a stream's bytes in, and delivering them to reads and listeners. */
#ifndef WEBAPI_STREAM_READING_H
#define WEBAPI_STREAM_READING_H

#include "webapi/stream/stream.h"

/* Starts or resumes looking for input. Call this when the stream opens or gets a new reader. */
void stream_start_reading(struct stream *stream);

/* The step of a readable stream's task. It delivers one piece at most. */
void stream_take_input(struct stream *stream);

/* True if a listener is about to hear more of the stream's first `count` bytes, or of its end. */
bool stream_has_news(struct stream *stream, uint64_t count);

/* Answers a read from a stream that takes no more in: with a piece that was left, and then with the
 * error or the end. The caller releases the result. */
floop_result ending_read(floop *loop, struct ending *ending, enum piece_kind kind);

#endif
