/* Reading a file or a pipe on the pool, without ever blocking a thread on a writer. */
#ifndef WEBAPI_FS_FILE_READER_H
#define WEBAPI_FS_FILE_READER_H

#include "webapi/fs/file_job.h"
#include "webapi/fs/read_turns.h"

/* Why a read stopped. */
enum reader_status {
    READER_UNOPENED, /* After a step, it must wait its turn for a descriptor. */
    READER_FULL,     /* The buffer is full, or the job was stopped. */
    READER_STARVED,  /* A pipe has nothing more for now. */
    READER_AT_END,
    READER_FAILED, /* The job's outcome says why. */
};

/* A reader is the first member of a larger struct, its owner. */
struct file_reader {
    struct file_job file;
    enum reader_status status;
    struct open_file open;
    struct read_turn turn;
    bool is_on_loan; /* Its file is open only during a step. */
    uint64_t done;
    floop_result buffer; /* The reader holds a reference to it. */
    size_t filled;
    floop_id watch;
};

static inline struct file_reader *reader_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_reader, file.job);
}

/* As file_job_begin, for a type whose `clean_up` is or calls reader_clean_up. */
void *reader_begin(floop *loop, const struct pool_job_type *type, size_t size, const char *path,
                   floop_signal *signal, floop_promise **promise, const char *call);

/* These three are for the pool thread. The first two return false if the step can go no further.
 * Each step begins with reader_open; `in_one_step` says that a plain file is closed by its end. */
bool reader_open(struct file_reader *reader, bool in_one_step);
bool reader_resize(struct file_reader *reader, size_t size);
void reader_fill(struct file_reader *reader);

/* Call this first on the loop after each step. It returns false if the read now waits its turn. */
bool reader_has_stepped(struct file_reader *reader);

/* Finishes the job if it has failed, or else submits it for another read. A starved reader first
 * waits on the loop until its pipe has more. */
void reader_go_on(struct file_reader *reader);

pool_job_fn reader_clean_up;

#endif
