/* Writing a file as a stream. One pool job opens the file, writes each block, and commits or
 * discards it. The job's promise is that of the opening, and the job lives on after it. */
#include <string.h>

#include "webapi/fs/file_job.h"
#include "webapi/stream/stream.h"

enum step {
    STEP_OPEN,
    STEP_WRITE,
    STEP_COMMIT,
    STEP_DISCARD,
};

struct writing {
    struct file_job file;
    enum file_write_mode mode;
    struct file_stream *stream; /* It is NULL before the stream opens, and after it has closed. */
    enum step step;
    bool is_busy;
    bool has_answer; /* The step is done, and the stream has yet to ask how it went. */
    /* The pool has these while the job is busy. */
    struct file_writer *writer;
    char *block;
    size_t size, capacity;
};

struct file_stream {
    struct stream stream;
    struct writing *writing; /* It is NULL once the job has ended. */
    struct stream_label label;
};

static struct writing *writing_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct writing, file.job);
}

static struct writing *writing_for(struct stream *stream)
{
    return CONTAINER_OF(stream, struct file_stream, stream)->writing;
}

static void take_step(struct pool_job *job)
{
    struct writing *writing = writing_of(job);
    struct file_change change = {.stopped = &job->stopped};
    int error = 0;
    if (writing->step == STEP_OPEN) {
        error = file_writer_open(&writing->writer, &writing->file.path, writing->mode, &change);
    } else if (writing->step == STEP_WRITE) {
        error = file_writer_write(writing->writer, writing->block, writing->size, &change);
    } else {
        if (writing->step == STEP_COMMIT)
            error = file_writer_commit(writing->writer, &change);
        else
            file_writer_discard(writing->writer);
        writing->writer = NULL;
    }
    if (error)
        job->outcome = file_error(&writing->file, error, &change);
}

/* While the job has nothing to do, only the stream decides whether the loop lives on. */
static void keep_alive(const struct writing *writing, bool keeps)
{
    floop_keep_alive(writing->file.job.request.loop, writing->file.job.request.id, keeps);
}

static void begin_step(struct writing *writing, enum step step)
{
    writing->step = step;
    writing->is_busy = true;
    keep_alive(writing, true);
    pool_job_submit(&writing->file.job);
}

/* Returns how the last step went, and gives the stream the words of its error. */
static int take_answer(struct writing *writing)
{
    const floop_result outcome = writing->file.job.outcome;
    writing->file.job.outcome = floop_nothing();
    writing->has_answer = false;
    if (outcome.error)
        stream_note_error(&writing->stream->stream, outcome);
    return outcome.error;
}

static ptrdiff_t write_block(struct stream *stream, const char *bytes, size_t size)
{
    struct writing *writing = writing_for(stream);
    if (writing->is_busy)
        return -EAGAIN;
    if (writing->has_answer) {
        const int error = take_answer(writing);
        return error ? error : (ptrdiff_t)writing->size;
    }
    if (size > writing->capacity) {
        free(writing->block);
        writing->block = malloc(size);
        writing->capacity = writing->block ? size : 0;
    }
    if (!writing->block)
        return FLOOP_ENOMEM;
    memcpy(writing->block, bytes, size);
    writing->size = size;
    begin_step(writing, STEP_WRITE);
    return -EAGAIN;
}

static void watch(struct stream *stream, unsigned events)
{
    keep_alive(writing_for(stream), events != 0);
    if (events)
        stream_on_ready(stream, CHANNEL_WRITABLE);
}

static int commit(struct stream *stream)
{
    struct writing *writing = writing_for(stream);
    if (writing->has_answer)
        return take_answer(writing);
    if (!writing->is_busy)
        begin_step(writing, STEP_COMMIT);
    return -EAGAIN;
}

static void discard_or_finish(struct writing *writing)
{
    if (writing->writer)
        begin_step(writing, STEP_DISCARD);
    else
        pool_job_finish(&writing->file.job);
}

/* The hidden file loses its name at once. Freeing its blocks may take long, so the pool does it. */
static void close_file(struct stream *stream)
{
    struct writing *writing = writing_for(stream);
    if (!writing)
        return;
    const struct request *request = &writing->file.job.request;
    writing->stream = NULL;
    const bool is_withdrawn = writing->step != STEP_COMMIT && file_writer_withdraw(writing->writer);
    /* Only a stop ends a commit early, or a write to a device that has no room. */
    if (writing->is_busy && !is_withdrawn)
        floop_cancel(request->loop, request->id);
    else if (!writing->is_busy && !loop_is_closing(request->loop))
        discard_or_finish(writing);
}

static struct stream_label label(const struct stream *stream)
{
    return ((const struct file_stream *)stream)->label;
}

static void open_stream(struct writing *writing)
{
    static const struct stream_type type = {STREAM_SOURCE_TYPE("file stream"),
                                            .write = write_block,
                                            .watch = watch,
                                            .shut_down = commit,
                                            .close = close_file,
                                            .label = label,
                                            .writes_in_background = true};
    struct request *request = &writing->file.job.request;
    struct file_stream *made =
        stream_open(request->loop, &type, sizeof *made, CHANNEL_WRITABLE, request->call);
    if (!made) {
        request_finish(request, result_last_error());
        return;
    }
    made->writing = writing;
    made->label = stream_label_format("the file %s", writing->file.path.given);
    writing->stream = made;
    keep_alive(writing, false);
    operation_settle(&request->operation, floop_id_value(made->stream.source.id));
}

static void resume(struct pool_job *job)
{
    struct writing *writing = writing_of(job);
    writing->is_busy = false;
    if (writing->stream) {
        writing->has_answer = true;
        stream_on_ready(&writing->stream->stream, CHANNEL_WRITABLE);
    } else if (writing->step == STEP_OPEN && writing->writer) {
        open_stream(writing);
    } else {
        discard_or_finish(writing);
    }
}

static void clean_up(struct pool_job *job)
{
    struct writing *writing = writing_of(job);
    struct file_stream *stream = writing->stream;
    if (stream)
        stream->writing = NULL;
    /* Short of the loop's end, a job leaves its stream only if no thread could be had. */
    if (stream && !loop_is_closing(job->request.loop)) {
        stream_note_code(&stream->stream, -EAGAIN);
        stream_destroy(&stream->stream);
    }
    if (writing->writer)
        file_writer_discard(writing->writer);
    free(writing->block);
    file_job_clean_up(job);
}

static int check_options(const floop_file_stream_options *options, const char *call)
{
    if ((unsigned)options->mode > FLOOP_WRITE_TRUNCATE)
        return floop_fail(FLOOP_EINVAL, "%s: %d is not a floop_write_mode", call, options->mode);
    return floop_check_reserved(options->reserved, sizeof options->reserved, call);
}

floop_promise *floop_open_file_stream(floop *loop, const char *path,
                                      const floop_file_stream_options *options,
                                      floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_WRITES, take_step, resume, clean_up};
    static const enum file_write_mode modes[] = {[FLOOP_WRITE_REPLACE] = FILE_REPLACE,
                                                 [FLOOP_WRITE_APPEND] = FILE_APPEND,
                                                 [FLOOP_WRITE_TRUNCATE] = FILE_TRUNCATE};
    if (guard_admit(loop, __func__))
        return NULL;
    if (options && check_options(options, __func__))
        return promise_refused(loop, __func__);
    const struct file_call call = {__func__, "write", .path = path};
    floop_promise *promise;
    struct writing *writing = file_job_begin(loop, &type, sizeof *writing, &call, signal, &promise);
    if (writing) {
        writing->mode = modes[options ? options->mode : FLOOP_WRITE_REPLACE];
        begin_step(writing, STEP_OPEN);
    }
    return promise;
}
