/* Reading a file or a pipe on the pool, without ever blocking a thread on a writer. */
#ifndef WEBAPI_FS_FILE_READER_H
#define WEBAPI_FS_FILE_READER_H

#include "scheduler/platform/files.h"
#include "webapi/fs/file_job.h"

/* Why a read stopped. */
enum reader_status {
    READER_UNOPENED,
    READER_FULL,    /* The buffer is full, or the job was stopped. */
    READER_STARVED, /* A pipe has nothing more for now. */
    READER_AT_END,
    READER_FAILED, /* The job's outcome says why. */
};

/* A reader is the first member of a larger struct, its owner. */
struct file_reader {
    struct file_job file;
    enum reader_status status;
    struct open_file open;
    uint64_t done;
    floop_result buffer; /* The reader holds a reference to it. */
    size_t filled;
    floop_id watch;
};

static inline struct file_reader *reader_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_reader, file.job);
}

/* These three are for the pool thread. The first two return false once the reader has failed. */
bool reader_open(struct file_reader *reader);
bool reader_resize(struct file_reader *reader, size_t size);
void reader_fill(struct file_reader *reader);

/* Finishes the job if it has failed, or else submits it for another read. A starved reader first
 * waits on the loop until its pipe has more. */
void reader_go_on(struct file_reader *reader);

pool_job_fn reader_clean_up;

#endif
