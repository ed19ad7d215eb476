/* A result's bytes as a buffer that grows to many megabytes, and is never copied while large. */
#ifndef WEBAPI_IO_GROWING_BYTES_H
#define WEBAPI_IO_GROWING_BYTES_H

#include "webapi/promise/result.h"

/* Makes room for `more` bytes after the first `used`. `buffer` is nothing at first; from then on it
 * is held, and its size is the room in it. Returns false with no memory. */
bool growing_bytes_reserve(floop_result *buffer, size_t used, size_t more);

/* Gives back the spare room, so that the buffer is a value of its first `size` bytes. */
void growing_bytes_cut(floop_result *buffer, size_t size);

#endif
