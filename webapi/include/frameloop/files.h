/* Files.
 *
 * The work is done on the thread pool, and each promise settles in the poll phase. A path is
 * copied, and a relative one starts from the working directory at the time of the call. `options`
 * and `signal` may be NULL; if the signal aborts, the promise rejects with its reason. Any other
 * error names the cause and the path.
 *
 * A loop's calls that change files land one at a time, in call order. Reads do not wait for
 * them.
 *
 * On Windows a path is UTF-8, with either slash, and may be longer than 260 characters. A call
 * waits up to two seconds for a file that is open elsewhere and not shared, and then rejects with
 * FLOOP_EBUSY. A junction counts as a symbolic link. */
#ifndef FRAMELOOP_FILES_H
#define FRAMELOOP_FILES_H

#include <frameloop/file_watch.h>
#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Fulfils with the file's bytes, read to their end, so pipes and /proc files work too. A FIFO waits
 * for its first writer. Rejects with FLOOP_ELIMIT past FLOOP_LIMIT_FILE_SIZE. /dev/stdin reads
 * whatever the standard input is, from where it stands. */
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
 * such as /dev/stdout writes to that descriptor. A pipe is refused, and so, with FLOOP_EBUSY, is a
 * file that is mounted alone. */
FLOOP_API floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes,
                                          size_t size, floop_signal *signal);

/* floop_write_file with no copy, for contents so large that copying would cost a frame. It holds
 * `owner`, a result that keeps the bytes alive: the one that they came in, or floop_pointer(buffer,
 * free) for your own, or floop_nothing() if you keep them yourself. It lets go as the promise
 * settles, and until then the bytes must not change. If `owner` is an error, it rejects with that.
 */
FLOOP_API floop_promise *floop_write_file_shared(floop *loop, const char *path, const void *bytes,
                                                 size_t size, floop_result owner,
                                                 floop_signal *signal);

/* Adds a copy of `bytes` to the end of the file, which is made if it is missing. An abort stops it
 * only before it has begun. A loop's writes and appends land in call order. */
FLOOP_API floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes,
                                           size_t size, floop_signal *signal);

typedef enum floop_write_mode {
    /* As floop_write_file: the old file stays until the stream has finished, and for good if the
     * stream fails or is destroyed first. */
    FLOOP_WRITE_REPLACE,
    FLOOP_WRITE_APPEND,   /* The bytes go to the end of the file as they come, as for a log. */
    FLOOP_WRITE_TRUNCATE, /* The same, but the file is emptied first. */
} floop_write_mode;

typedef struct floop_file_stream_options {
    floop_write_mode mode; /* default FLOOP_WRITE_REPLACE */
    void *reserved[4];
} floop_file_stream_options;

/* Fulfils with a stream that writes the file, in `id`: see <frameloop/stream.h>. A missing file is
 * made. `signal` covers only the opening. The stream keeps the loop alive until it has closed, so
 * end it, best with floop_stream_finish. After a flush, the bytes are in the file. */
FLOOP_API floop_promise *floop_open_file_stream(floop *loop, const char *path,
                                                const floop_file_stream_options *options,
                                                floop_signal *signal);

typedef struct floop_directory_options {
    bool recursive;       /* also make missing parents, and accept a directory that exists */
    unsigned permissions; /* of the last directory, before the umask; 0 means 0777 */
    void *reserved[4];
} floop_directory_options;

/* Makes a directory, and fulfils with nothing. Rejects with FLOOP_EEXIST if the name is taken, and
 * with FLOOP_ENOENT if the parent is missing. On Windows, permissions with nothing for the group
 * and others make it private, and any others are ignored. */
FLOOP_API floop_promise *floop_make_directory(floop *loop, const char *path,
                                              const floop_directory_options *options,
                                              floop_signal *signal);

typedef struct floop_remove_options {
    bool recursive;      /* remove a directory with all that it holds */
    bool ignore_missing; /* fulfil if there is nothing to remove */
    void *reserved[4];
} floop_remove_options;

/* Removes a file, a symbolic link or an empty directory, and fulfils with nothing. What a link
 * names is never removed, nor what is mounted in a tree. An abort or an error leaves the rest of a
 * tree. The root, and a path that ends in "." or "..", are refused. */
FLOOP_API floop_promise *floop_remove(floop *loop, const char *path,
                                      const floop_remove_options *options, floop_signal *signal);

typedef struct floop_rename_options {
    bool keep_existing; /* reject with FLOOP_EEXIST if `to` exists */
    bool never_copy;    /* reject with FLOOP_EXDEV if `to` is on another file system */
    void *reserved[4];
} floop_rename_options;

/* Gives a file, a symbolic link or a directory the name `to`, and fulfils with nothing. A file
 * atomically replaces a file, and a directory an empty directory. To another file system it is
 * copied under a hidden name, put in place and only then removed; that rejects with FLOOP_EBUSY if
 * `from` changes during the copying. An abort that comes after `to` has changed is ignored. */
FLOOP_API floop_promise *floop_rename(floop *loop, const char *from, const char *to,
                                      const floop_rename_options *options, floop_signal *signal);

typedef struct floop_copy_options {
    bool recursive;     /* copy a directory with all that it holds */
    bool keep_existing; /* reject with FLOOP_EEXIST if `to` exists */
    void *reserved[4];
} floop_copy_options;

/* Saves the contents of `from` as `to`, as floop_write_file would, but with the permissions of
 * `from` and in flat memory. Fulfils with nothing. `to` is the copy's own name, never a directory
 * to put it in. Copying a file onto itself changes nothing. A pipe, socket or device is not copied.
 *
 * A new tree appears whole or not at all. Into a directory that exists, a tree is merged entry by
 * entry. Symbolic links within a tree are copied as links. */
FLOOP_API floop_promise *floop_copy(floop *loop, const char *from, const char *to,
                                    const floop_copy_options *options, floop_signal *signal);

typedef enum floop_file_type {
    FLOOP_FILE_REGULAR,
    FLOOP_FILE_DIRECTORY,
    FLOOP_FILE_OTHER, /* a pipe, socket or device */
} floop_file_type;

/* Only the library makes these, so the struct may grow. */
typedef struct floop_file_info {
    floop_file_type type;
    unsigned permissions; /* such as 0644; on Windows 0666, 0444 or 0777 */
    uint64_t size;
    double modified; /* ms since 1970 */
    double changed;  /* The same for any change, also a rename, as ctime. 0 if it is not known. */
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
