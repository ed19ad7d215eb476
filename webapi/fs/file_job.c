#include "webapi/fs/file_job.h"

#include <string.h>

void *file_job_begin(floop *loop, const struct pool_job_type *type, size_t size,
                     const struct file_call *call, floop_signal *signal, floop_promise **promise)
{
    *promise = NULL;
    if (guard_admit(loop, call->name))
        return NULL;
    if (!call->path || (call->has_target && !call->target)) {
        fail_null(call->name, call->path ? "target's path" : "path");
        *promise = promise_refused(loop, call->name);
        return NULL;
    }
    const size_t path_size = strlen(call->path) + 1;
    const size_t target_size = call->has_target ? strlen(call->target) + 1 : 0;
    struct file_job *file =
        pool_job_begin(loop, type, size + path_size + target_size, signal, promise, call->name);
    if (!file)
        return NULL;
    char *copies = (char *)file + size;
    file->verb = call->verb;
    if (call->has_target)
        file->target.given = memcpy(copies + path_size, call->target, target_size);
    int error = file_path_pin(&file->path, memcpy(copies, call->path, path_size));
    if (!error && call->has_target)
        error = file_path_pin(&file->target, file->target.given);
    if (!error)
        return file;
    file->job.outcome = file_error(file, error, NULL);
    pool_job_finish(&file->job);
    return NULL;
}

void file_job_clean_up(struct pool_job *job)
{
    file_path_release(&file_of(job)->path);
    file_path_release(&file_of(job)->target);
}

floop_result file_error(const struct file_job *file, int code, const struct file_change *change)
{
    const char *target = file->target.given;
    const char *entry = change ? change->entry : "";
    const char *cause = change && change->cause ? change->cause : floop_strerror(code);
    return floop_error(code, "cannot %s %s%s%s: %s%s%s", file->verb, file->path.given,
                       target ? " to " : "", target ? target : "", entry, *entry ? ": " : "",
                       cause);
}

void file_job_conclude(struct file_job *file, int code, const struct file_change *change)
{
    /* What a stop has cut short rejects with the signal's reason, whatever it had done by then. */
    file->job.took_effect = change->took_effect && code != FLOOP_EABORTED;
    file->job.outcome = code ? file_error(file, code, change) : floop_nothing();
}
