/* Reading a whole file. */
#include "webapi/fs/file_reader.h"

enum {
    FIRST_GUESS = 16 << 10 /* the first buffer's size, for a file that does not tell its own */
};

struct whole_read {
    struct file_reader reader;
    size_t limit;
};

static bool is_within_limit(struct whole_read *read)
{
    struct file_reader *reader = &read->reader;
    if (reader->open.size <= read->limit && reader->filled <= read->limit)
        return true;
    file_close(&reader->open);
    reader->status = READER_FAILED;
    reader->file.job.outcome = floop_error(
        FLOOP_ELIMIT, "cannot read %s: it is past the limit of %zu bytes (FLOOP_LIMIT_FILE_SIZE)",
        reader->file.path.given, read->limit);
    return false;
}

/* Grows the buffer if it is full. It gets one byte more than is expected, so that the read that
 * finds the end of the file needs no further allocation. */
static bool make_room(struct whole_read *read)
{
    struct file_reader *reader = &read->reader;
    if (reader->filled < reader->buffer.size)
        return true;
    size_t expected = reader->open.size > reader->filled ? reader->open.size : 2 * reader->filled;
    if (expected == 0)
        expected = FIRST_GUESS;
    return reader_resize(reader, (expected < read->limit ? expected : read->limit) + 1);
}

static void read_what_there_is(struct pool_job *job)
{
    struct file_reader *reader = reader_of(job);
    struct whole_read *read = CONTAINER_OF(reader, struct whole_read, reader);
    if (!reader_open(reader, true))
        return;
    do {
        if (!is_within_limit(read) || !make_room(read))
            return;
        reader_fill(reader);
    } while (reader->status == READER_FULL && !job->stopped);
    if (reader->status == READER_AT_END)
        reader_resize(reader, reader->filled);
}

static void resume_read(struct pool_job *job)
{
    struct file_reader *reader = reader_of(job);
    if (!reader_has_stepped(reader))
        return;
    if (reader->status == READER_AT_END)
        request_finish(&job->request, reader->buffer);
    else
        reader_go_on(reader);
}

floop_promise *floop_read_file(floop *loop, const char *path, floop_signal *signal)
{
    static const struct pool_job_type type = {LANE_READS, read_what_there_is, resume_read,
                                              reader_clean_up};
    floop_promise *promise;
    struct whole_read *read =
        reader_begin(loop, &type, sizeof *read, path, signal, &promise, __func__);
    if (read) {
        read->limit = limit_of(loop, FLOOP_LIMIT_FILE_SIZE);
        pool_job_submit(&read->reader.file.job);
    }
    return promise;
}
