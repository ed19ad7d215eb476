/* Replacing a file atomically, and appending to one. */
#include "scheduler/platform/files.h"
#include "webapi/fs/file_job.h"

struct file_write {
    struct file_job file;
    floop_result bytes;
};

static struct file_write *write_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_write, file.job);
}

static floop_result store(struct file_write *source, bool appends)
{
    struct file_job *file = &source->file;
    struct file_store wanted = {.path = file->path,
                                .bytes = source->bytes.bytes,
                                .size = source->bytes.size,
                                .appends = appends,
                                .stopped = &file->job.stopped};
    const int error = file_store(&wanted);
    file->job.took_effect = wanted.took_effect;
    const char *verb = appends ? "append to" : "write";
    /* A pipe is refused before it is opened. Later on, -ESPIPE is a write's own error. */
    if (error == -ESPIPE && !wanted.took_effect)
        return floop_error(FLOOP_EINVAL, "cannot %s %s: it is a pipe; use floop_watch", verb,
                           file->path);
    return error ? file_error(file, verb, error) : floop_nothing();
}

static void free_bytes(struct pool_job *job)
{
    result_discard(write_of(job)->bytes);
    write_of(job)->bytes = floop_nothing();
}

/* The bytes are freed on the pool's thread, since freeing a large copy would hold the loop up for
 * milliseconds. */
static void write_whole(struct pool_job *job)
{
    job->outcome = store(write_of(job), false);
    free_bytes(job);
}

static void append(struct pool_job *job)
{
    job->outcome = store(write_of(job), true);
    free_bytes(job);
}

static floop_promise *begin_write(floop *loop, const struct pool_job_type *type, const char *path,
                                  const void *bytes, size_t size, floop_signal *signal,
                                  const char *call)
{
    floop_promise *promise;
    struct file_write *source =
        file_job_begin(loop, type, sizeof *source, path, signal, &promise, call);
    if (!source)
        return promise;
    source->bytes = floop_bytes(bytes, size);
    if (source->bytes.error) {
        if (bytes || size == 0)
            fail_no_memory(call);
        else
            fail_null(call, "pointer to the bytes");
        request_finish(&source->file.job.request, result_last_error());
    } else {
        pool_job_submit(&source->file.job);
    }
    return promise;
}

floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes, size_t size,
                                floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, write_whole, NULL, free_bytes};
    return begin_write(loop, &type, path, bytes, size, signal, __func__);
}

floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes, size_t size,
                                 floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, append, NULL, free_bytes};
    return begin_write(loop, &type, path, bytes, size, signal, __func__);
}
