/* Gathers what an answer's status line and headers say about its body. */
#ifndef WEBAPI_FETCH_LIBCURL_HEAD_H
#define WEBAPI_FETCH_LIBCURL_HEAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum coding {
    CODING_NONE,
    CODING_GZIP,
    CODING_DEFLATE,
    CODING_OTHER, /* or more than one */
};

/* A zeroed head is one of which nothing has arrived. */
struct head {
    bool is_whole; /* The blank line after the headers has arrived. */
    bool has_length;
    bool lengths_differ;
    uint64_t length;
    bool has_transfer_encoding; /* If so, the length means nothing. */
    bool has_unknown_encoding;  /* A Content-Encoding names something that libcurl cannot undo. */
    enum coding coding;
};

/* Takes the next line, which need not end with a NUL. A status line starts the head afresh, since
 * the one before it was an interim answer's. */
void head_add_line(struct head *head, const char *line, size_t size);

/* True if a Content-Length says where the body ends. */
bool head_gives_length(const struct head *head);

#endif
