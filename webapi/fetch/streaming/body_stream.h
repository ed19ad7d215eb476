/* The stream through which a program reads a response's body. It belongs to its id, and outlives a
 * fetch that fails, so that the bytes which had arrived come before the error. */
#ifndef WEBAPI_FETCH_STREAMING_BODY_STREAM_H
#define WEBAPI_FETCH_STREAMING_BODY_STREAM_H

#include <frameloop/frameloop.h>

#include "webapi/fetch/exchange.h"

struct body_stream;

/* Makes a stream of what gathers in the exchange's body, and stores its id. `closed` gets `owner`
 * when the stream closes, unless body_stream_fail came first. On failure, this sets the last error
 * and returns NULL. */
struct body_stream *body_stream_open(floop *loop, const struct request *request,
                                     struct exchange *exchange, floop_fn *closed, void *owner,
                                     floop_id *id);

/* Says that bytes have arrived. If too many wait, the exchange pauses until they are read. */
void body_stream_feed(struct body_stream *stream);

/* Says that the last bytes have arrived. */
void body_stream_complete(struct body_stream *stream);

/* Has the stream end with `error`, after the bytes that have arrived. It lets go of the exchange,
 * and the caller must let go of it. */
void body_stream_fail(struct body_stream *stream, floop_result error, bool is_abort);

#endif
