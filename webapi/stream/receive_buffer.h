/* The buffer that all the streams and sockets of a loop read into, in turn. */
#ifndef WEBAPI_STREAM_RECEIVE_BUFFER_H
#define WEBAPI_STREAM_RECEIVE_BUFFER_H

#include "webapi/promise/result.h"

enum {
    RECEIVE_SIZE = 64 << 10
};

struct receive_buffer;

/* The loop's buffer, or NULL with no memory. It lasts as long as the loop. */
struct receive_buffer *receive_buffer_of(floop *loop);

/* Returns RECEIVE_SIZE bytes to read into, or NULL with no memory. */
char *receive_buffer_claim(struct receive_buffer *buffer);

/* Makes a result of the first `count` claimed bytes. The caller releases it. */
floop_result receive_buffer_take(struct receive_buffer *buffer, size_t count);

#endif
