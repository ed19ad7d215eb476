/* Pipes with one end as a stream, and the other as a plain blocking descriptor. */
#ifndef TESTS_STREAMS_PIPE_KIT_H
#define TESTS_STREAMS_PIPE_KIT_H

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "kit.h"

enum our_end {
    WE_READ,
    WE_WRITE
};

static inline struct link make_pipe(floop *loop, enum our_end ours)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const struct link link = {floop_stream_open(loop, ends[ours]), ends[!ours]};
    assert_true(link.socket);
    return link;
}

static inline void put(int fd, const char *text)
{
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
}

/* A stream that gives `text` and then ends. */
static inline floop_id stream_of_text(floop *loop, const char *text)
{
    const struct link link = make_pipe(loop, WE_READ);
    put(link.peer, text);
    close(link.peer);
    return link.socket;
}

static inline const char *next_line(floop *loop, floop_id stream)
{
    return describe(settle(loop, floop_stream_read_line(loop, stream, NULL)));
}

static inline const char *next_bytes(floop *loop, floop_id stream)
{
    return describe(settle(loop, floop_stream_read(loop, stream, NULL)));
}

#endif
