/* What the file operations share: a pool job with a path. */
#ifndef WEBAPI_FS_FILE_JOB_H
#define WEBAPI_FS_FILE_JOB_H

#include <frameloop/files.h>

#include "webapi/io/pool_job.h"

/* The first member of its owner. */
struct file_job {
    struct pool_job job;
    const char *path;
};

static inline struct file_job *file_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_job, job);
}

/* As pool_job_begin, after checking the loop and the path, which it copies. */
void *file_job_begin(floop *loop, const struct pool_job_type *type, size_t size, const char *path,
                     floop_signal *signal, floop_promise **promise, const char *call);

/* "cannot VERB PATH: CAUSE". On any thread. */
floop_result file_error(const struct file_job *file, const char *verb, int code);

#endif
