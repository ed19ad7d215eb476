/* Replacing a file atomically, and appending to one. */
#include "webapi/fs/file_job.h"

struct file_write {
    struct file_job file;
    enum file_write_mode mode;
    const void *bytes;
    size_t size;
    struct floop_counted *owner; /* It is held, and only the loop's thread touches it. */
};

static struct file_write *write_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct file_write, file.job);
}

static void store(struct pool_job *job)
{
    struct file_write *source = write_of(job);
    struct file_change change = {.stopped = &job->stopped};
    const int error =
        file_store(&source->file.path, source->mode, source->bytes, source->size, &change);
    file_job_conclude(&source->file, error, &change);
}

static void clean_up(struct pool_job *job)
{
    file_job_clean_up(job);
    release_as_hook(job->request.loop, write_of(job)->owner);
}

/* Returns NULL if the call is over. */
static struct file_write *begin_write(floop *loop, enum file_write_mode mode, const char *path,
                                      bool lacks_bytes, floop_signal *signal,
                                      floop_promise **promise, const char *call)
{
    static const struct pool_job_type type = {LANE_WRITES, store, NULL, clean_up};
    const struct file_call asked = {call, mode == FILE_APPEND ? "append to" : "write",
                                    .path = path};
    struct file_write *source =
        file_job_begin(loop, &type, sizeof *source, &asked, signal, promise);
    if (!source)
        return NULL;
    source->mode = mode;
    if (!lacks_bytes)
        return source;
    fail_null(call, "pointer to the bytes");
    request_finish(&source->file.job.request, result_last_error());
    return NULL;
}

static void submit(struct file_write *source, const void *bytes, size_t size, floop_result owner)
{
    if (owner.error) {
        request_finish(&source->file.job.request, owner);
        return;
    }
    bytes_check_fresh(bytes);
    source->bytes = size > 0 ? bytes : "";
    source->size = size;
    result_note_size(owner, bytes, size);
    source->owner = result_hold(owner).owner;
    pool_job_submit(&source->file.job);
}

static floop_promise *write_copy(floop *loop, enum file_write_mode mode, const char *path,
                                 const void *bytes, size_t size, floop_signal *signal,
                                 const char *call)
{
    floop_promise *promise;
    struct file_write *source =
        begin_write(loop, mode, path, !bytes && size > 0, signal, &promise, call);
    if (!source)
        return promise;
    floop_result copy = floop_bytes(bytes, size);
    if (copy.error) {
        fail_no_memory(call);
        copy = result_last_error();
    }
    submit(source, copy.bytes, size, copy);
    return promise;
}

floop_promise *floop_write_file(floop *loop, const char *path, const void *bytes, size_t size,
                                floop_signal *signal)
{
    return write_copy(loop, FILE_REPLACE, path, bytes, size, signal, __func__);
}

floop_promise *floop_append_file(floop *loop, const char *path, const void *bytes, size_t size,
                                 floop_signal *signal)
{
    return write_copy(loop, FILE_APPEND, path, bytes, size, signal, __func__);
}

floop_promise *floop_write_file_shared(floop *loop, const char *path, const void *bytes,
                                       size_t size, floop_result owner, floop_signal *signal)
{
    if (guard_admit(loop, __func__)) {
        result_discard(owner);
        return NULL;
    }
    /* An owner that could not be made may have left the bytes NULL, and its error says more. */
    const bool lacks_bytes = !bytes && size > 0 && !owner.error;
    floop_promise *promise;
    struct file_write *source =
        begin_write(loop, FILE_REPLACE, path, lacks_bytes, signal, &promise, __func__);
    if (source)
        submit(source, bytes, size, owner);
    else
        discard_as_hook(loop, owner);
    return promise;
}
