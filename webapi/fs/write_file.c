/* Replacing a file atomically, and appending to one. */
#include "webapi/fs/file_job.h"

struct file_write {
    struct file_job file;
    enum file_write_mode mode;
    floop_result bytes;
};

static struct file_write *write_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_write, file.job);
}

static void free_bytes(struct pool_job *job)
{
    result_discard(write_of(job)->bytes);
    write_of(job)->bytes = floop_nothing();
}

static void store(struct pool_job *job)
{
    struct file_write *source = write_of(job);
    struct file_change change = {.stopped = &job->stopped};
    const int error = file_store(&source->file.path, source->mode, source->bytes.bytes,
                                 source->bytes.size, &change);
    file_job_conclude(&source->file, error, &change);
    /* Freeing a large copy on the loop's thread would hold that up for milliseconds. */
    free_bytes(job);
}

static void clean_up(struct pool_job *job)
{
    free_bytes(job);
    file_job_clean_up(job);
}

static floop_promise *begin_write(floop *loop, enum file_write_mode mode, const char *path,
                                  const void *bytes, size_t size, floop_signal *signal,
                                  const char *call)
{
    static const struct pool_job_type type = {LANE_WRITES, store, NULL, clean_up};
    const struct file_call asked = {call, mode == FILE_APPEND ? "append to" : "write",
                                    .path = path};
    floop_promise *promise;
    struct file_write *source =
        file_job_begin(loop, &type, sizeof *source, &asked, signal, &promise);
    if (!source)
        return promise;
    source->mode = mode;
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
    return begin_write(loop, FILE_REPLACE, path, bytes, size, signal, __func__);
}

floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes, size_t size,
                                 floop_signal *signal)
{
    return begin_write(loop, FILE_APPEND, path, bytes, size, signal, __func__);
}
