/* Bytes that a stream has taken in and not yet delivered, and cutting them into lines. */
#ifndef WEBAPI_STREAM_UNREAD_H
#define WEBAPI_STREAM_UNREAD_H

#include "webapi/promise/result.h"

enum piece_kind {
    PIECE_BYTES,
    PIECE_LINE,
};

/* It is all zero at first. */
struct unread {
    floop_result buffer; /* see growing_bytes.h */
    size_t start, end;
    size_t searched; /* So many bytes from `start` on are known to have no line break. */
    bool has_begun;  /* The stream's first bytes have been delivered. */
};

static inline size_t unread_size(const struct unread *unread)
{
    return unread->end - unread->start;
}

/* Returns room for `size` more bytes, or NULL with no memory. Add their number to `end`. */
char *unread_reserve(struct unread *unread, size_t size);

/* The size of the next piece, with its line break, or 0 if there is none yet. An unfinished line
 * counts only if `is_last`. Returns FLOOP_ELIMIT for a line that is longer than `longest_line`. */
ptrdiff_t unread_measure(struct unread *unread, enum piece_kind kind, bool is_last,
                         size_t longest_line);

/* A copy of the next `size` bytes as that kind of piece, or an error with no memory. The caller
 * releases it. */
floop_result unread_copy(const struct unread *unread, enum piece_kind kind, size_t size);

/* The same, but it also removes them, unless it fails. A long line is not copied. */
floop_result unread_take(struct unread *unread, enum piece_kind kind, size_t size);

void unread_drop(struct unread *unread);

#endif
