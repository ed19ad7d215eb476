#include "webapi/fs/file_job.h"

#include <string.h>

void *file_job_begin(floop *loop, const struct pool_job_type *type, size_t size, const char *path,
                     floop_signal *signal, floop_promise **promise, const char *call)
{
    *promise = NULL;
    if (guard_admit(loop, call))
        return NULL;
    if (!path) {
        fail_null(call, "path");
        *promise = promise_refused(loop, call);
        return NULL;
    }
    const size_t path_size = strlen(path) + 1;
    struct file_job *file = pool_job_begin(loop, type, size + path_size, signal, promise, call);
    if (file)
        file->path = memcpy((char *)file + size, path, path_size);
    return file;
}

floop_result file_error(const struct file_job *file, const char *verb, int code)
{
    return floop_error(code, "cannot %s %s: %s", verb, file->path, floop_strerror(code));
}
