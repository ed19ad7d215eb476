/* Reading a file piece by piece. */
#include "webapi/fs/file_reader.h"

enum {
    USUAL_CHUNK_SIZE = 256 << 10
};

struct chunked_read {
    struct file_reader reader;
    size_t chunk_size;
    floop_chunk_fn *fn;
    void *data;
    floop_promise *awaited; /* the promise that the last chunk's callback returned, retained */
};

/* A wait for the promise that a chunk's callback has returned. It keeps the chunk's bytes alive
 * until that promise settles, even if the read is aborted meanwhile. */
struct pause {
    floop_id read;
    floop_result buffer;
};

static struct chunked_read *read_of(struct pool_job *job)
{
    return CONTAINER_OF(job, struct chunked_read, reader.file.job);
}

static void read_chunk(struct pool_job *job)
{
    struct file_reader *reader = reader_of(job);
    if (reader_open(reader, false) &&
        (reader->buffer.owner || reader_resize(reader, read_of(job)->chunk_size)))
        reader_fill(reader);
}

static floop_result end_pause(floop *loop, floop_result outcome, void *data)
{
    (void)outcome;
    const struct pause *pause = data;
    if (callback_find(loop, pause->read).record)
        floop_keep_alive(loop, pause->read, true);
    io_ready(loop, pause->read, IO_POLL);
    return floop_nothing();
}

static void free_pause(void *data)
{
    struct pause *pause = data;
    result_release(pause->buffer);
    free(pause);
}

static int pause_for(struct chunked_read *read, floop_promise *promise)
{
    struct pool_job *job = &read->reader.file.job;
    const struct request *request = &job->request;
    if (promise->loop != request->loop)
        return floop_fail(FLOOP_EINVAL, "%s: the promise is another loop's", request->call);
    struct pause *pause = malloc(sizeof *pause);
    if (!pause)
        return fail_no_memory(request->call);
    *pause = (struct pause){request->id, result_hold(read->reader.buffer)};
    floop_promise *over =
        floop_then_named(promise, request->call, request->call, end_pause, end_pause, pause);
    if (!over || floop_promise_on_release(over, free_pause) != 0) {
        free_pause(pause);
        return floop_last_error();
    }
    read->awaited = promise_retain(promise);
    /* A paused read does not keep the loop alive, so that the run ends if nothing will settle the
     * promise. */
    if (request->id && !job->stopped)
        floop_keep_alive(request->loop, request->id, false);
    return 0;
}

/* The checked mode gives each chunk a buffer of its own, since a stale pointer into a shared one
 * would find the next chunk's bytes. */
static void retire_buffer(struct file_reader *reader)
{
    result_release(reader->buffer);
    reader->buffer = floop_nothing();
}

static void act_on(struct chunked_read *read, floop_result answer)
{
    struct file_reader *reader = &read->reader;
    struct request *request = &reader->file.job.request;
    if (answer.error) {
        request_finish(request, answer);
    } else if (answer.type == FLOOP_PROMISE) {
        if (pause_for(read, answer.promise) != 0)
            request_finish(request, result_last_error());
    } else if (reader->status == READER_AT_END) {
        request_finish(request, floop_number((double)reader->done));
    } else {
        if (checks_are_on())
            retire_buffer(reader);
        reader_go_on(reader);
    }
}

static floop_result take_answer(struct chunked_read *read)
{
    struct file_reader *reader = &read->reader;
    if (read->awaited) {
        const floop_result outcome = result_hold(floop_promise_result(read->awaited));
        promise_release(read->awaited);
        read->awaited = NULL;
        return outcome;
    }
    const floop_chunk chunk = {reader->buffer.bytes, reader->filled, reader->done,
                               reader->open.size};
    if (chunk.size == 0)
        return floop_nothing();
    reader->filled = 0;
    promise_claim_origin(reader->file.job.request.operation.promise, reader->buffer);
    return result_hold(read->fn(reader->file.job.request.loop, &chunk, read->data));
}

static void resume_read(struct pool_job *job)
{
    struct file_reader *reader = reader_of(job);
    if (!reader_has_stepped(reader))
        return;
    turn_set_in_chunk(&reader->turn, true);
    const floop_result answer = take_answer(read_of(job));
    turn_set_in_chunk(&reader->turn, answer.type == FLOOP_PROMISE);
    act_on(read_of(job), answer);
    result_release(answer);
}

static void clean_up(struct pool_job *job)
{
    if (read_of(job)->awaited)
        promise_release(read_of(job)->awaited);
    reader_clean_up(job);
}

floop_promise *floop_read_chunks_named(floop *loop, const char *path, size_t chunk_size,
                                       const char *name, floop_chunk_fn *fn, void *data,
                                       floop_signal *signal)
{
    static const char call[] = "floop_read_chunks";
    static const struct pool_job_type type = {LANE_READS, read_chunk, resume_read, clean_up};
    floop_promise *promise;
    struct chunked_read *read =
        reader_begin(loop, &type, sizeof *read, path, signal, &promise, call);
    if (promise)
        promise_set_data(promise, data);
    if (!read)
        return promise;
    data_check_lasts(loop, data, call);
    struct pool_job *job = &read->reader.file.job;
    if (!fn) {
        fail_null(call, "callback");
        request_finish(&job->request, result_last_error());
        return promise;
    }
    read->chunk_size = chunk_size ? chunk_size : USUAL_CHUNK_SIZE;
    read->fn = fn;
    read->data = data;
    request_rename(&job->request, name);
    pool_job_submit(job);
    return promise;
}

floop_promise *(floop_read_chunks)(floop *loop, const char *path, size_t chunk_size,
                                   floop_chunk_fn *fn, void *data, floop_signal *signal)
{
    return floop_read_chunks_named(loop, path, chunk_size, NULL, fn, data, signal);
}
