/* Files.
 *
 * The work is done on the thread pool, and each promise settles in the poll phase. A path is
 * copied. `signal` may be NULL; if it aborts, the promise rejects with its reason. Any other error
 * names the cause and the path. */
#ifndef FRAMELOOP_FILES_H
#define FRAMELOOP_FILES_H

#include <frameloop/file_watch.h>
#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Fulfils with the file's bytes, read to their end, so pipes and /proc files work too. A FIFO waits
 * for its first writer. Rejects with FLOOP_ELIMIT past FLOOP_LIMIT_FILE_SIZE. */
FLOOP_API floop_promise *floop_read_file(floop *loop, const char *path, floop_signal *signal);

/* Borrowed until the callback returns. Only the library makes these, so the struct may grow. */
typedef struct floop_chunk {
    const char *bytes;
    size_t size;    /* never 0 */
    uint64_t done;  /* bytes read so far, with these */
    uint64_t total; /* the file's size when it was opened; 0 if unknown */
} floop_chunk;

/* Return floop_nothing() to go on, an error to stop with it, or floop_follow to have the next chunk
 * wait for a promise; the bytes then stay valid until it has settled. */
typedef floop_result floop_chunk_fn(floop *loop, const floop_chunk *chunk, void *data);

/* Reads a file of any size through one buffer of `chunk_size` bytes (0 means 256 KiB), calling `fn`
 * in the poll phase for each piece. Fulfils with the number of bytes read. floop_promise_on_release
 * works on the promise. */
FLOOP_API floop_promise *floop_read_chunks(floop *loop, const char *path, size_t chunk_size,
                                           floop_chunk_fn *fn, void *data, floop_signal *signal);

/* Replaces the file with a copy of `bytes`, atomically: after a crash, an abort or an error, it
 * holds all of its old contents or all of the new. It keeps its mode, and a symbolic link is
 * followed. Fulfils, with nothing, once the bytes are on disk; an abort that comes too late to keep
 * the old contents is ignored. A device, or a file in /proc or /sys, is written in place. A name
 * such as /dev/stdout writes to that descriptor. A pipe is refused. */
FLOOP_API floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes,
                                          size_t size, floop_signal *signal);

/* Adds a copy of `bytes` to the end of the file, which is made if it is missing. An abort stops it
 * only before it has begun. A loop's writes and appends land in call order. */
FLOOP_API floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes,
                                           size_t size, floop_signal *signal);

typedef enum floop_file_type {
    FLOOP_FILE_REGULAR,
    FLOOP_FILE_DIRECTORY,
    FLOOP_FILE_OTHER, /* a pipe, socket or device */
} floop_file_type;

/* Only the library makes these, so the struct may grow. */
typedef struct floop_file_info {
    floop_file_type type;
    unsigned permissions; /* such as 0644 */
    uint64_t size;
    double modified; /* ms since 1970 */
} floop_file_info;

/* Fulfils with a `pointer` to a floop_file_info. A symbolic link is followed. */
FLOOP_API floop_promise *floop_stat(floop *loop, const char *path, floop_signal *signal);

/* Fulfils with a list of the names in a directory, in strcmp's order, without "." and "..". */
FLOOP_API floop_promise *floop_list_directory(floop *loop, const char *path, floop_signal *signal);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_promise *floop_read_chunks_named(floop *loop, const char *path, size_t chunk_size,
                                                 const char *name, floop_chunk_fn *fn, void *data,
                                                 floop_signal *signal);
#define floop_read_chunks(loop, path, chunk_size, fn, ...) \
    floop_read_chunks_named(loop, path, chunk_size, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
