/* Calls on files. They may block, so all but the last are for a thread of the pool. Each that
 * returns an int returns 0 or an error code. */
#ifndef SCHEDULER_PLATFORM_FILES_H
#define SCHEDULER_PLATFORM_FILES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A file or a pipe that is being read. All zero is a closed one. */
struct open_file {
    bool is_open;
    bool may_lack_writer; /* It is a named pipe that has given no byte yet. */
    int descriptor;       /* It becomes readable when a pipe has more. */
    uint64_t size;        /* It is 0 if the file does not tell. */
};

/* Opens a file for reading. It does not wait for a pipe's writer. */
int file_open(struct open_file *file, const char *path);

/* Returns how many bytes it has read, 0 at the end, or an error code. That is -EAGAIN if a pipe has
 * nothing for now. */
ptrdiff_t file_read(struct open_file *file, char *bytes, size_t room);

/* Closing a file twice is harmless. */
void file_close(struct open_file *file);

struct file_store {
    const char *path;
    const char *bytes;
    size_t size;
    bool appends;
    const atomic_bool *stopped; /* Another thread sets this to ask for FLOOP_EABORTED. */
    bool took_effect;           /* file_store sets this once the file may have changed. */
};

/* Appends to a file, or replaces it atomically and keeps its access rights. A device is written in
 * place. A named pipe is refused with -ESPIPE. */
int file_store(struct file_store *store);

struct file_status {
    bool is_regular;
    bool is_directory;
    unsigned permissions;
    uint64_t size;
    double modified_ms; /* since 1970 */
};

int file_describe(const char *path, struct file_status *status);

/* Takes the names in a directory: first their count, and then each one in sorted order. An error
 * from either function ends the listing. */
struct name_sink {
    int (*expect)(struct name_sink *sink, size_t count);
    int (*take)(struct name_sink *sink, const char *name);
};

int file_list_directory(const char *path, struct name_sink *sink);

/* As fopen for writing, but a pipe whose reader has gone gives an error and not a signal. */
FILE *file_open_output(const char *path);

#endif
