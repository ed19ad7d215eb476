/* Files.
 *
 * The work is done on the thread pool, and each promise settles in the poll phase. `options` and
 * `signal` may be NULL. If the signal aborts, the promise rejects with its reason, once any system
 * call that is under way has returned. Any other error names the cause and the paths as you gave
 * them. In a tree it also names the entry. Trees may be of any depth.
 *
 * A path is copied. A relative one starts from the working directory at the time of the call, even
 * if the program then leaves that directory or it is renamed.
 *
 * A loop's calls that change files run one at a time, in call order. Reads do not wait for them.
 *
 * /dev/stdin, /dev/stdout, /dev/stderr and /dev/fd/N name the descriptor that is open under that
 * number when the operation runs. Its flags never change, and no write raises SIGPIPE. If it is a
 * file, a write goes to its offset. /dev/stdin is read from its offset, which does not move, and
 * any other file from its start. A write to a terminal or a socket waits for room until an abort,
 * and holds up the loop's later changes. A terminal that the process may not open, such as another
 * user's, is written a byte at a time, so that an abort can end the wait.
 *
 * docs/platforms.md says what differs on Windows and on the portable platform. */
#ifndef FRAMELOOP_FILES_H
#define FRAMELOOP_FILES_H

#include <frameloop/file_watch.h>
#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Fulfils with the file's bytes. It reads to the end, so pipes, terminals, sockets and /proc files
 * work too. Rejects with FLOOP_ELIMIT past FLOOP_LIMIT_FILE_SIZE.
 *
 * A named pipe waits for its first writer. A read that waits for a writer holds no pool thread, can
 * be aborted, and lets virtual time move on. */
FLOOP_API floop_promise *floop_read_file(floop *loop, const char *path, floop_signal *signal);

/* Borrowed until the callback returns. Only the library makes these, so the struct may grow. */
typedef struct floop_chunk {
    const char *bytes;
    size_t size;    /* never 0 */
    uint64_t done;  /* bytes read so far, with these */
    uint64_t total; /* the file's size when it was opened; 0 if unknown */
} floop_chunk;

/* Return floop_nothing() to go on, or an error to stop with that error. Return
 * floop_follow(promise) to make the next chunk wait for the promise; this chunk's bytes stay valid
 * until it has settled. */
typedef floop_result floop_chunk_fn(floop *loop, const floop_chunk *chunk, void *data);

/* Reads a file of any size through one buffer of `chunk_size` bytes (0 means 256 KiB), and calls
 * `fn` in the poll phase for each piece. Fulfils with the number of bytes read. To release `data`,
 * use floop_promise_on_release on the promise. While descriptors are short, the read waits its
 * turn, and may reject with FLOOP_EREPLACED: see docs/limits.md. */
FLOOP_API floop_promise *floop_read_chunks(floop *loop, const char *path, size_t chunk_size,
                                           floop_chunk_fn *fn, void *data, floop_signal *signal);

/* Replaces the file atomically with a copy of `bytes`. Fulfils with nothing, once the bytes are on
 * disk. If it rejects, the file has its old contents; an abort that comes too late for that is
 * ignored. A save that is cut off by a crash, exit or floop_destroy leaves all of the old contents
 * or all of the new.
 *
 * The bytes go to a hidden ".floop-" file beside the target, which is synced and renamed into
 * place. So the directory must be writable, and other hard links keep the old contents. Only a
 * crash or an exit can leave the hidden file behind. A symbolic link is followed. The save stays in
 * the directory where it began, even if that is renamed or a link on the way is changed meanwhile.
 *
 * The file keeps its mode, its ACL and its attributes in the "user" namespace. It keeps its owner
 * and group if the process may set them. If it gets another group, then the group and others keep
 * only the rights that both had. If an I/O error or a lack of memory prevents this, the save fails.
 *
 * A device, or a file in /proc or /sys, is written in place. A pipe is refused with FLOOP_EINVAL. A
 * file that is mounted alone, as by `docker run -v FILE:FILE`, cannot be replaced and gives
 * FLOOP_EBUSY. Mount its directory instead. */
FLOOP_API floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes,
                                          size_t size, floop_signal *signal);

/* As floop_write_file, but it does not copy the bytes. `owner` is a result that keeps them alive:
 * the result that they came in, or floop_pointer(buffer, free) for a buffer that you give up, or
 * floop_nothing() if you keep them alive yourself. The call holds `owner` until the promise
 * settles, and the bytes must not change until then. If `owner` is an error, the promise rejects
 * with it.
 *
 * Freeing a very large buffer takes milliseconds. docs/limits.md says when the pool does that, and
 * when the loop's thread does. */
FLOOP_API floop_promise *floop_write_file_shared(floop *loop, const char *path, const void *bytes,
                                                 size_t size, floop_result owner,
                                                 floop_signal *signal);

/* Adds a copy of `bytes` to the end of the file, and makes the file if it is missing. This is not
 * atomic: a full disk can cut it short. An abort stops it only before it has begun. It works on a
 * file that is mounted alone, and refuses a pipe with FLOOP_EINVAL. To append with no copy, use
 * floop_open_file_stream and floop_stream_write_shared. */
FLOOP_API floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes,
                                           size_t size, floop_signal *signal);

typedef enum floop_write_mode {
    /* An atomic save, as by floop_write_file. The new file appears when the stream has finished. If
     * the stream fails or is destroyed first, the old file stays. */
    FLOOP_WRITE_REPLACE,
    FLOOP_WRITE_APPEND,   /* The bytes go to the end of the file as they come, as for a log. */
    FLOOP_WRITE_TRUNCATE, /* The same, but the file is emptied first. */
} floop_write_mode;

typedef struct floop_file_stream_options {
    floop_write_mode mode; /* default FLOOP_WRITE_REPLACE */
    void *reserved[4];
} floop_file_stream_options;

/* Fulfils with a stream that writes the file, in `id`: see <frameloop/stream.h>. A missing file is
 * made. `signal` covers only the opening. The stream holds a descriptor and keeps the loop alive
 * until it has closed, so end it, best with floop_stream_finish. Its writes take turns with the
 * loop's other changes. When it appends or truncates, others see the bytes after each flush. */
FLOOP_API floop_promise *floop_open_file_stream(floop *loop, const char *path,
                                                const floop_file_stream_options *options,
                                                floop_signal *signal);

typedef struct floop_directory_options {
    bool recursive;       /* also make missing parents, and accept a directory that exists */
    unsigned permissions; /* of the last directory, before the umask; 0 means 0777 */
    void *reserved[4];
} floop_directory_options;

/* Makes a directory, and fulfils with nothing. Rejects with FLOOP_EEXIST if the name is taken, and
 * with FLOOP_ENOENT if the parent is missing. */
FLOOP_API floop_promise *floop_make_directory(floop *loop, const char *path,
                                              const floop_directory_options *options,
                                              floop_signal *signal);

typedef struct floop_remove_options {
    bool recursive;      /* remove a directory with all that it holds */
    bool ignore_missing; /* fulfil if there is nothing to remove */
    void *reserved[4];
} floop_remove_options;

/* Removes a file, a symbolic link or an empty directory, and fulfils with nothing. Rejects with
 * FLOOP_ENOENT if there is none. It never follows a link, and stops with FLOOP_EBUSY at a mount
 * point in a tree. After an abort or an error, the rest of a tree stays. The root, and a path that
 * ends in "." or "..", are refused. */
FLOOP_API floop_promise *floop_remove(floop *loop, const char *path,
                                      const floop_remove_options *options, floop_signal *signal);

typedef struct floop_rename_options {
    bool never_replace; /* reject with FLOOP_EEXIST if `to` exists */
    bool never_copy;    /* reject with FLOOP_EXDEV if `to` is on another file system */
    void *reserved[4];
} floop_rename_options;

/* Gives a file, a symbolic link or a directory the name `to`, and fulfils with nothing. A file
 * atomically replaces a file, and a directory replaces an empty directory. An abort that comes
 * after `to` has changed is ignored.
 *
 * If `to` is on another file system, the call makes a hidden copy with the same owners, attributes
 * and times, puts it in place, and then removes the original. Hard links become separate files. If
 * the original holds a mount point, or changes during the copying, the promise rejects with
 * FLOOP_EBUSY and both sides stay as they are. What is written to the original once the copy is in
 * place may be lost. If the original cannot be removed, the error says so, and the copy stays. */
FLOOP_API floop_promise *floop_rename(floop *loop, const char *from, const char *to,
                                      const floop_rename_options *options, floop_signal *signal);

typedef struct floop_copy_options {
    bool recursive;     /* copy a directory with all that it holds */
    bool never_replace; /* reject with FLOOP_EEXIST if `to` exists */
    void *reserved[4];
} floop_copy_options;

/* Saves the contents of `from` as `to`, as floop_write_file would, and fulfils with nothing. `to`
 * is the copy's own name, never a directory to put it in. Memory use does not grow with the file,
 * and a sparse file keeps its large holes. The copy has the permissions of `from`, without
 * set-user-ID and set-group-ID if its owner or group differs. Copying a file onto itself changes
 * nothing. A pipe, a socket or a device is an error.
 *
 * Symbolic links are followed in the two paths, and copied as links within a tree. The hidden file
 * of an unfinished save is left out.
 *
 * A new tree is built under a hidden name, so it appears whole or not at all. A tree of more than
 * 32 entries is synced with its whole file system, so it also waits for other programs' writes. If
 * `to` is a directory that exists, the tree is merged into it. Each file is then replaced
 * atomically, and an abort leaves the files that are done. */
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
    unsigned permissions; /* such as 0644 */
    uint64_t size;
    double modified; /* ms since 1970 */
    double changed;  /* ms since 1970 of any change, even a rename (ctime); 0 if unknown */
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
