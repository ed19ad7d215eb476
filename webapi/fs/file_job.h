/* What the file operations share: a pool job with a path. */
#ifndef WEBAPI_FS_FILE_JOB_H
#define WEBAPI_FS_FILE_JOB_H

#include <frameloop/files.h>

#include "webapi/io/pool_job.h"

/* A file job is the first member of a larger struct, its owner. The path's copy lies after the
 * owner, in the same block. */
struct file_job {
    struct pool_job job;
    const char *path;
};

static inline struct file_job *file_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_job, job);
}

/* As pool_job_begin, but it first checks the loop and the path, and it copies the path. */
void *file_job_begin(floop *loop, const struct pool_job_type *type, size_t size, const char *path,
                     floop_signal *signal, floop_promise **promise, const char *call);

/* Makes the error "cannot VERB PATH: CAUSE". Any thread may call this. */
floop_result file_error(const struct file_job *file, const char *verb, int code);

#endif
