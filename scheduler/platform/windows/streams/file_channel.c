/* A file or NUL, which is ready in every look. */
#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/streams/handle_channel.h"
#include "scheduler/platform/windows/streams/kinds.h"
#include "scheduler/platform/windows/waits.h"

struct file_channel {
    struct handle_channel base;
    HANDLE handle;
    /* An overlapped handle has no position of its own, so for one these two are in use. */
    HANDLE event;
    uint64_t position;
};

static OVERLAPPED *prepare(const struct file_channel *file, OVERLAPPED *overlapped)
{
    *overlapped = (OVERLAPPED){.hEvent = private_event(file->event)};
    overlapped->Offset = (DWORD)file->position;
    overlapped->OffsetHigh = (DWORD)(file->position >> 32);
    return file->event ? overlapped : NULL;
}

static ptrdiff_t advance(struct file_channel *file, DWORD count)
{
    file->position += count;
    return (ptrdiff_t)count;
}

static ptrdiff_t read_file(struct channel *channel, char *bytes, size_t room)
{
    struct file_channel *file = (struct file_channel *)channel;
    OVERLAPPED overlapped;
    DWORD count = 0;
    const BOOL has_succeeded =
        ReadFile(file->handle, bytes, transfer_size(room), &count, prepare(file, &overlapped));
    const DWORD error = finish_call(has_succeeded, file->handle, &overlapped, &count);
    return error ? read_failure(error) : advance(file, count);
}

static ptrdiff_t write_file(struct channel *channel, const char *bytes, size_t size)
{
    struct file_channel *file = (struct file_channel *)channel;
    const DWORD most = size < INT32_MAX ? (DWORD)size : INT32_MAX;
    OVERLAPPED overlapped;
    DWORD count = 0;
    const BOOL has_succeeded =
        WriteFile(file->handle, bytes, most, &count, prepare(file, &overlapped));
    const DWORD error = finish_call(has_succeeded, file->handle, &overlapped, &count);
    return error ? write_failure(error) : advance(file, count);
}

static ptrdiff_t peek_file(const struct channel *channel)
{
    return !((const struct handle_channel *)channel)->has_shut_down;
}

static unsigned look(struct handle_channel *channel)
{
    (void)channel;
    return BOTH_WAYS;
}

static void close_file(struct channel *channel)
{
    struct file_channel *file = (struct file_channel *)channel;
    CloseHandle(file->handle);
    if (file->event)
        CloseHandle(file->event);
    handle_channel_free(&file->base);
}

int file_channel_open(struct poller *poller, HANDLE file, unsigned directions, bool is_overlapped,
                      struct channel **opened)
{
    static const struct handle_calls calls = {
        .channel = {.watch = handle_channel_watch,
                    .read = read_file,
                    .peek = peek_file,
                    .write = write_file,
                    .unread = handle_channel_nothing_unread,
                    .shut_down = handle_channel_shut_down,
                    .close = close_file},
        .look = look,
    };
    struct file_channel *made = handle_channel_create(poller, &calls, sizeof *made, directions);
    if (!made)
        return -ENOMEM;
    made->handle = file;
    made->event = is_overlapped ? CreateEventW(NULL, TRUE, FALSE, NULL) : NULL;
    if (is_overlapped && !made->event) {
        handle_channel_free(&made->base);
        return -ENOMEM;
    }
    *opened = &made->base.channel;
    return 0;
}
