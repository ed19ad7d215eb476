/* A record of how a loop's latest streams closed. A stream that nobody reads must close by itself,
 * yet an async function that comes to read it late should still learn the outcome. */
#ifndef WEBAPI_STREAM_ENDINGS_H
#define WEBAPI_STREAM_ENDINGS_H

#include "webapi/stream/unread.h"

/* All of a loop's endings together keep at most this many unread bytes. */
enum {
    MOST_LAST_WORDS = 16 << 20
};

/* What a stream still has to give its reader. */
struct ending {
    struct unread unread;
    floop_result error; /* It is held, and is nothing unless the stream has failed. */
};

/* Remembers the ending, or with no memory frees it. Either way `ending` is left empty. */
void endings_add(floop *loop, floop_id stream, struct ending *ending);

/* Returns NULL if the stream's id is still live, or if its ending is not remembered. */
struct ending *endings_find(floop *loop, floop_id stream);

void ending_clear(struct ending *ending);

#endif
