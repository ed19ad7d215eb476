/* Calls on files. They may block, so they are for a thread of the pool unless they say otherwise.
 * Each that returns an int returns 0 or an error code. */
#ifndef SCHEDULER_PLATFORM_FILES_H
#define SCHEDULER_PLATFORM_FILES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <frameloop/base.h>

/* A path whose meaning does not change with the working directory. All zero is a released one. */
struct file_path {
    const char *given;
    struct file_anchor *anchor; /* It stands for the working directory, and may be NULL. */
};

/* Ties `given`, which must outlive the path, to the present working directory. Any thread may call
 * these two. Releasing twice is harmless, and so is releasing after a failure. */
int file_path_pin(struct file_path *path, const char *given);
void file_path_release(struct file_path *path);

/* Tells a file from all others, even from a later one with the same name. */
struct file_identity {
    uint64_t volume, number, birth;
};

/* A file or a pipe that is being read. All zero is a closed one. */
struct open_file {
    bool is_open;
    floop_descriptor descriptor; /* It becomes readable when a pipe has more, and is ours alone. */
    uint64_t size;               /* It is 0 if the file does not tell. */
    const char *cause;           /* If not NULL, it explains why the opening failed. */
    /* The rest is the platform's own. */
    struct file_relay *relay; /* It reads a stream that cannot be watched itself. */
    bool may_lack_writer;     /* It is a named pipe that has given no byte yet. */
    enum {
        SOURCE_OWN,
        SOURCE_SHARED_FILE,
        SOURCE_SHARED_STREAM
    } kind;
    int source;
    uint64_t offset;
    struct file_identity identity;
};

/* True for what cannot be closed and then read on, such as a pipe, a socket or a device. */
bool file_is_stream(const struct file_path *path);

/* True if less than so many eighths of the descriptors that the process may have are in use. For
 * a caller that holds less than a 32nd of them, `held`, it is true if any is free. */
bool file_table_has_room(unsigned eighths, size_t held);

/* Opens a file for reading. It does not wait for a pipe's writer. A name such as /dev/stdin reads
 * that descriptor, and leaves its flags alone. */
int file_open(struct open_file *file, const struct file_path *path);

/* Returns how many bytes it has read, 0 at the end, or an error code. That is -EAGAIN if a pipe has
 * nothing for now. */
ptrdiff_t file_read(struct open_file *file, char *bytes, size_t room);

/* Any thread may close a file. Closing it twice is harmless. */
void file_close(struct open_file *file);

/* These close a file that is no stream, and open it again where it was left. file_take_up gives
 * FLOOP_EREPLACED if the path has come to name another file. Close the file if it fails. */
void file_put_aside(struct open_file *file);
int file_take_up(struct open_file *file, const struct file_path *path);

/* What a call that changes files is told, and what it tells besides its code. The caller sets
 * `stopped`, and zeroes the rest. */
struct file_change {
    const atomic_bool *stopped; /* Another thread sets this to ask for FLOOP_EABORTED. */
    bool took_effect;           /* Something that others can see may have changed. */
    const char *cause;          /* If not NULL, it explains the error better than the code does. */
    char entry[512];            /* where in a tree the error arose, or empty */
};

/* Writes a file piece by piece, on one thread at a time. It holds one descriptor. */
struct file_writer;

enum file_write_mode {
    FILE_REPLACE, /* The pieces go to a hidden file, which gets the old one's rights and place. */
    FILE_APPEND,
    FILE_TRUNCATE
};

/* `path` must stay pinned until the writer ends. A missing file is made, and a link is followed. In
 * any mode, a device is written in place, and a name such as /dev/stdout writes to that descriptor.
 * A pipe is refused with -EINVAL, and replacing a file that is mounted alone with -EBUSY. */
int file_writer_open(struct file_writer **opened, const struct file_path *path,
                     enum file_write_mode mode, struct file_change *change);

/* Writes all of the bytes. A stop ends it early only if it replaces, or has to wait for a device.
 * After an error, discard the writer. */
int file_writer_write(struct file_writer *writer, const char *bytes, size_t size,
                      struct file_change *change);

/* Either of these ends the writer and frees it. A replacement is on disk once it is committed; if
 * that fails or is stopped, or it is discarded, the old file is as it was. */
int file_writer_commit(struct file_writer *writer, struct file_change *change);
void file_writer_discard(struct file_writer *writer);

/* Takes a replacement's hidden file out of its directory, which is quick. Any thread may call this,
 * also during a write. The writer must be discarded afterwards. Returns false if it writes in
 * place, and so has no such file. */
bool file_writer_withdraw(const struct file_writer *writer);

/* Opens a writer, writes the bytes and commits them. */
int file_store(const struct file_path *path, enum file_write_mode mode, const char *bytes,
               size_t size, struct file_change *change);

/* The options of the next four calls. <frameloop/files.h> says what the calls and options do. */
struct file_rules {
    bool recursive;
    bool ignore_missing;
    bool never_replace;
    bool never_copy;
    unsigned permissions;
};

int file_make_directory(const struct file_path *path, const struct file_rules *rules,
                        struct file_change *change);
int file_remove(const struct file_path *path, const struct file_rules *rules,
                struct file_change *change);
int file_rename(const struct file_path *from, const struct file_path *to,
                const struct file_rules *rules, struct file_change *change);
int file_copy(const struct file_path *from, const struct file_path *to,
              const struct file_rules *rules, struct file_change *change);

struct file_status {
    bool is_regular;
    bool is_directory;
    unsigned permissions;
    uint64_t size;
    double modified_ms; /* since 1970 */
    double changed_ms;
};

int file_describe(const struct file_path *path, struct file_status *status);

/* Takes the names in a directory: first their count, and then each one in sorted order. An error
 * from either function ends the listing. */
struct name_sink {
    int (*expect)(struct name_sink *sink, size_t count);
    int (*take)(struct name_sink *sink, const char *name);
};

int file_list_directory(const struct file_path *path, struct name_sink *sink);

/* As fopen for writing, but a pipe whose reader has gone gives an error and not a signal. Any
 * thread may call this. */
FILE *file_open_output(const char *path);

#endif
