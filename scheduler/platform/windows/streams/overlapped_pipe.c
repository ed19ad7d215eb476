/* A pipe that is open for overlapped calls, as all of our own making are.
 *
 * A read of no bytes tells when there are some, so they stay in the pipe until they are delivered.
 * A pipe cannot be closed one way. If it carries messages, an empty one stands for the end, as it
 * does for Go's programs, and a peer that reads bytes sees a read of none. */
#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/streams/handle_channel.h"
#include "scheduler/platform/windows/streams/kinds.h"
#include "scheduler/platform/windows/streams/overlapped.h"

enum {
    MOST_MESSAGES_IN_A_READ = 64
};

struct pipe {
    struct handle_channel base;
    HANDLE handle;
    struct overlapped_call reading, writing;
    char *parcel; /* the bytes of the write that is under way */
    bool has_messages;
    bool has_end_arrived;
    bool has_stray; /* A byte came in the way of `unclog`, and is the next to be read. */
    char stray;
};

/* Returns how many bytes wait, or else what a read would give. */
static ptrdiff_t count_waiting(const struct pipe *pipe)
{
    DWORD count = 0;
    if (pipe->has_end_arrived)
        return 0;
    if (!PeekNamedPipe(pipe->handle, NULL, 0, NULL, &count, NULL) && !pipe->has_stray)
        return read_failure(GetLastError());
    count += pipe->has_stray;
    return count > 0 ? (ptrdiff_t)count : -EAGAIN;
}

/* If a read of no bytes has succeeded and none wait, it has met an empty message. */
static void note_probe(struct pipe *pipe)
{
    if (pipe->has_messages && pipe->reading.error == ERROR_SUCCESS &&
        count_waiting(pipe) == -EAGAIN)
        pipe->has_end_arrived = true;
}

static void begin_read(struct pipe *pipe, char *bytes, size_t room)
{
    OVERLAPPED *overlapped = overlapped_prepare(&pipe->reading, pipe->handle);
    overlapped_begun(&pipe->reading,
                     ReadFile(pipe->handle, bytes, transfer_size(room), NULL, overlapped));
}

/* Takes one message, or as much as fits. */
static ptrdiff_t take(struct pipe *pipe, char *bytes, size_t room)
{
    if (pipe->has_stray) {
        pipe->has_stray = false;
        *bytes = pipe->stray;
        return 1;
    }
    overlapped_cancel(&pipe->reading);
    begin_read(pipe, bytes, room);
    overlapped_cancel(&pipe->reading);
    const DWORD error = pipe->reading.error;
    if (error == ERROR_SUCCESS || error == ERROR_MORE_DATA)
        return pipe->reading.count > 0 ? (ptrdiff_t)pipe->reading.count : -EAGAIN;
    return error == ERROR_OPERATION_ABORTED ? -EAGAIN : read_failure(error);
}

/* Windows does not promise that a read of no bytes takes an empty message. One that stayed would
 * end every probe at once, and hide the peer's closing. */
static void unclog(struct pipe *pipe)
{
    pipe->has_stray = take(pipe, &pipe->stray, 1) == 1;
}

/* As count_waiting. After -EAGAIN the bell rings when there is news. */
static ptrdiff_t probe(struct pipe *pipe)
{
    static char nowhere;
    if (pipe->reading.is_pending && overlapped_is_over(&pipe->reading))
        note_probe(pipe);
    const ptrdiff_t count = count_waiting(pipe);
    if (count != -EAGAIN || pipe->reading.is_pending)
        return count;
    begin_read(pipe, &nowhere, 0);
    if (pipe->reading.is_pending)
        return -EAGAIN;
    if (pipe->reading.error != ERROR_SUCCESS && pipe->reading.error != ERROR_MORE_DATA)
        return read_failure(pipe->reading.error);
    note_probe(pipe);
    if (count_waiting(pipe) == -EAGAIN)
        unclog(pipe);
    uv_async_send(&pipe->base.bell);
    return count_waiting(pipe);
}

static ptrdiff_t read_pipe(struct channel *channel, char *bytes, size_t room)
{
    struct pipe *pipe = (struct pipe *)channel;
    const ptrdiff_t waiting = probe(pipe);
    if (waiting <= 0)
        return waiting;
    const size_t wanted = (size_t)waiting < room ? (size_t)waiting : room;
    size_t size = 0;
    for (int i = 0; i < MOST_MESSAGES_IN_A_READ && size < wanted; i++) {
        const ptrdiff_t count = take(pipe, bytes + size, wanted - size);
        if (count <= 0)
            return size > 0 ? (ptrdiff_t)size : count;
        size += (size_t)count;
    }
    return (ptrdiff_t)size;
}

static ptrdiff_t peek_pipe(const struct channel *channel)
{
    const struct pipe *pipe = (const struct pipe *)channel;
    if (pipe->base.has_shut_down)
        return 0;
    const ptrdiff_t count = count_waiting(pipe);
    return count > 0 ? 1 : count;
}

static size_t count_unread(const struct channel *channel)
{
    const ptrdiff_t count = count_waiting((const struct pipe *)channel);
    return count > 0 ? (size_t)count : 0;
}

static void begin_write(struct pipe *pipe, const char *bytes, size_t size)
{
    OVERLAPPED *overlapped = overlapped_prepare(&pipe->writing, pipe->handle);
    overlapped_begun(&pipe->writing, WriteFile(pipe->handle, bytes, (DWORD)size, NULL, overlapped));
}

static int send_copy(struct handle_channel *channel, const char *bytes, size_t size)
{
    struct pipe *pipe = (struct pipe *)channel;
    pipe->parcel = malloc(size);
    if (!pipe->parcel)
        return -ENOMEM;
    begin_write(pipe, memcpy(pipe->parcel, bytes, size), size);
    return 0;
}

static int outcome_of_write(struct handle_channel *channel)
{
    struct pipe *pipe = (struct pipe *)channel;
    if (!overlapped_is_over(&pipe->writing))
        return -EAGAIN;
    free(pipe->parcel);
    pipe->parcel = NULL;
    return pipe->writing.error ? write_failure(pipe->writing.error) : 0;
}

static unsigned look(struct handle_channel *channel)
{
    struct pipe *pipe = (struct pipe *)channel;
    const unsigned watched = channel->channel.events;
    unsigned events = 0;
    if ((watched & CHANNEL_READABLE) && probe(pipe) != -EAGAIN)
        events |= CHANNEL_READABLE;
    if ((watched & CHANNEL_WRITABLE) && overlapped_is_over(&pipe->writing))
        events |= CHANNEL_WRITABLE;
    return events;
}

static void shut_down(struct channel *channel)
{
    struct pipe *pipe = (struct pipe *)channel;
    if (pipe->has_messages && channel->directions == BOTH_WAYS)
        begin_write(pipe, "", 0);
    else
        handle_channel_shut_down(channel);
}

static void free_pipe(struct pipe *pipe)
{
    overlapped_close(&pipe->reading);
    overlapped_close(&pipe->writing);
    free(pipe->parcel);
    handle_channel_free(&pipe->base);
}

/* The peer can still read what we have written, which after DisconnectNamedPipe it could not. */
static void close_pipe(struct channel *channel)
{
    HANDLE handle = ((struct pipe *)channel)->handle;
    free_pipe((struct pipe *)channel);
    CloseHandle(handle);
}

/* Makes calls on the pipe wait, and returns true if it is now read by messages. */
static bool set_mode(HANDLE handle, unsigned directions)
{
    DWORD flags = 0;
    const bool has_messages = directions == BOTH_WAYS &&
                              GetNamedPipeInfo(handle, &flags, NULL, NULL, NULL) &&
                              (flags & PIPE_TYPE_MESSAGE);
    DWORD mode = PIPE_WAIT | (has_messages ? PIPE_READMODE_MESSAGE : PIPE_READMODE_BYTE);
    return SetNamedPipeHandleState(handle, &mode, NULL, NULL) && has_messages;
}

int overlapped_pipe_open(struct poller *poller, HANDLE pipe, unsigned directions,
                         struct channel **opened)
{
    static const struct handle_calls calls = {
        .channel = {.watch = handle_channel_watch,
                    .read = read_pipe,
                    .peek = peek_pipe,
                    .write = handle_channel_write,
                    .unread = count_unread,
                    .shut_down = shut_down,
                    .close = close_pipe},
        .look = look,
        .send = send_copy,
        .outcome = outcome_of_write,
    };
    struct pipe *made = handle_channel_create(poller, &calls, sizeof *made, directions);
    if (!made)
        return -ENOMEM;
    int error = 0;
    if (directions & CHANNEL_READABLE)
        error = overlapped_open(&made->reading, &made->base.bell);
    if (!error && (directions & CHANNEL_WRITABLE))
        error = overlapped_open(&made->writing, &made->base.bell);
    if (error) {
        free_pipe(made);
        return error;
    }
    made->handle = pipe;
    made->has_messages = set_mode(pipe, directions);
    *opened = &made->base.channel;
    return 0;
}
