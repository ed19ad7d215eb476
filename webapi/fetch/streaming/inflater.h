/* Undoes gzip or deflate, no faster than the reader asks. libcurl inflates all that it has read at
 * once, paused or not, and one read can become a thousand times its size. */
#ifndef WEBAPI_FETCH_STREAMING_INFLATER_H
#define WEBAPI_FETCH_STREAMING_INFLATER_H

#include <stdbool.h>
#include <stddef.h>

#include <zlib.h>

/* A zeroed inflater is ready. */
struct inflater {
    z_stream zip;
    bool may_be_bare; /* Some servers send "deflate" without its zlib header. */
    enum {
        INFLATER_NEW,
        INFLATER_RUNNING,
        INFLATER_BETWEEN, /* One gzip member has ended, and another may follow. */
        INFLATER_DONE,
    } stage;
};

/* Takes what it needs of the `*size` bytes at `input`, and leaves that number in `*size`. Returns
 * how many bytes it made, which may be 0, or sets the last error. */
ptrdiff_t inflater_run(struct inflater *inflater, const char *input, size_t *size, char *output,
                       size_t room);

/* Call this when there is no more input. Returns 0, or sets the last error if some is missing. */
int inflater_check_end(const struct inflater *inflater);

void inflater_clear(struct inflater *inflater);

#endif
