/* What the file operations share: a pool job with a path. */
#ifndef WEBAPI_FS_FILE_JOB_H
#define WEBAPI_FS_FILE_JOB_H

#include <frameloop/files.h>

#include "scheduler/platform/files.h"
#include "webapi/io/pool_job.h"

/* What a file call was asked to do. */
struct file_call {
    const char *name;
    const char *verb; /* as in "cannot VERB PATH" */
    const char *path;
    bool has_target; /* It takes a second path. */
    const char *target;
};

/* A file job is the first member of a larger struct, its owner. The paths' copies lie after the
 * owner, in the same block. */
struct file_job {
    struct pool_job job;
    const char *verb;
    struct file_path path, target;
};

static inline struct file_job *file_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_job, job);
}

/* As pool_job_begin, but it first checks the loop and the paths, and it copies and pins the paths.
 * The type's `clean_up` must be or call file_job_clean_up, and must cope with a zeroed owner. */
void *file_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     const struct file_call *call, floop_signal *signal, floop_promise **promise);

pool_job_fn file_job_clean_up;

/* Makes the error "cannot VERB PATH: CAUSE". `change` may be NULL. Any thread may call this. */
floop_result file_error(const struct file_job *file, int code, const struct file_change *change);

/* Sets the job's outcome from what a call that changes files has returned and told. */
void file_job_conclude(struct file_job *file, int code, const struct file_change *change);

#endif
