#include "webapi/fs/file_reader.h"

#include <frameloop/watch.h>

enum {
    LARGEST_READ = 4 << 20 /* Each read is bounded, so that an abort is soon noticed. */
};

static bool fail(struct file_reader *reader, int code)
{
    reader->status = READER_FAILED;
    reader->file.job.outcome = file_error(&reader->file, "read", code);
    return false;
}

bool reader_open(struct file_reader *reader)
{
    const int error = file_open(&reader->open, reader->file.path);
    return !error || fail(reader, error);
}

bool reader_resize(struct file_reader *reader, size_t size)
{
    const bool is_new = !reader->buffer.owner;
    if (!result_resize_bytes(&reader->buffer, size))
        return fail(reader, FLOOP_ENOMEM);
    if (is_new)
        result_hold(reader->buffer);
    return true;
}

void reader_fill(struct file_reader *reader)
{
    reader->status = READER_FULL;
    while (reader->status == READER_FULL && reader->filled < reader->buffer.size &&
           !reader->file.job.stopped) {
        const size_t room = reader->buffer.size - reader->filled;
        const ptrdiff_t count =
            file_read(&reader->open, (char *)reader->buffer.bytes + reader->filled,
                      room < LARGEST_READ ? room : LARGEST_READ);
        if (count > 0) {
            reader->filled += (size_t)count;
            reader->done += (uint64_t)count;
        } else if (count == 0) {
            reader->status = READER_AT_END;
        } else if (count == -EAGAIN) {
            reader->status = READER_STARVED;
        } else {
            fail(reader, (int)count);
        }
    }
    if (reader->status == READER_AT_END)
        file_close(&reader->open);
}

static void resume_reading(floop *loop, int fd, unsigned events, void *data)
{
    (void)fd;
    (void)events;
    struct file_reader *reader = data;
    floop_cancel(loop, reader->watch);
    pool_job_submit(&reader->file.job);
}

void reader_go_on(struct file_reader *reader)
{
    struct pool_job *job = &reader->file.job;
    if (reader->status == READER_STARVED) {
        reader->watch =
            floop_watch_named(job->request.loop, reader->open.descriptor, FLOOP_READABLE,
                              job->request.call, resume_reading, reader);
        if (reader->watch)
            return;
        fail(reader, floop_last_error());
    }
    if (reader->status == READER_FAILED)
        pool_job_finish(job);
    else
        pool_job_submit(job);
}

void reader_clean_up(struct pool_job *job)
{
    struct file_reader *reader = reader_of(job);
    floop_cancel(job->request.loop, reader->watch);
    file_close(&reader->open);
    result_release(reader->buffer);
}
