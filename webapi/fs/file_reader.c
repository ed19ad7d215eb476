#include "webapi/fs/file_reader.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <frameloop/watch.h>

enum {
    LARGEST_READ = 4 << 20 /* so that an abort is soon noticed */
};

static bool fail(struct file_reader *reader, int code)
{
    reader->status = READER_FAILED;
    reader->file.job.outcome = file_error(&reader->file, "read", code);
    return false;
}

static void close_file(struct file_reader *reader)
{
    if (reader->is_open)
        close(reader->fd);
    reader->is_open = false;
}

bool reader_open(struct file_reader *reader)
{
    struct stat status;
    reader->fd = open(reader->file.path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    reader->is_open = reader->fd >= 0;
    if (!reader->is_open || fstat(reader->fd, &status) != 0)
        return fail(reader, -errno);
    reader->is_fifo = S_ISFIFO(status.st_mode);
    reader->total = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return true;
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

/* A FIFO reads as empty before its first writer and after its last; only the second hangs up. */
static bool awaits_first_writer(const struct file_reader *reader)
{
    struct pollfd state = {.fd = reader->fd, .events = POLLIN};
    return reader->is_fifo && reader->done == 0 &&
           (poll(&state, 1, 0) <= 0 || state.revents != POLLHUP);
}

void reader_fill(struct file_reader *reader)
{
    reader->status = READER_FULL;
    while (reader->status == READER_FULL && reader->filled < reader->buffer.size &&
           !reader->file.job.stopped) {
        const size_t room = reader->buffer.size - reader->filled;
        const ssize_t count = read(reader->fd, (char *)reader->buffer.bytes + reader->filled,
                                   room < LARGEST_READ ? room : LARGEST_READ);
        if (count > 0) {
            reader->filled += (size_t)count;
            reader->done += (uint64_t)count;
        } else if (count == 0) {
            reader->status = awaits_first_writer(reader) ? READER_STARVED : READER_AT_END;
        } else if (errno == EAGAIN) {
            reader->status = READER_STARVED;
        } else if (errno != EINTR) {
            fail(reader, -errno);
        }
    }
    if (reader->status == READER_AT_END)
        close_file(reader);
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
        reader->watch = floop_watch_named(job->request.loop, reader->fd, FLOOP_READABLE,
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
    close_file(reader);
    result_release(reader->buffer);
}
