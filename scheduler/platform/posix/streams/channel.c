#include "scheduler/platform/posix/streams/channel.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/base/hints.h"
#include "scheduler/platform/common/channel_events.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/quiet_write.h"
#include "scheduler/platform/posix/waiting.h"

_Static_assert((int)CHANNEL_READABLE == (int)DESCRIPTOR_READABLE &&
                   (int)CHANNEL_WRITABLE == (int)DESCRIPTOR_WRITABLE,
               "events pass to and from a watch as they are");

/* A regular file is ready in every look. */
struct always_ready {
    uv_idle_t idle;
    struct channel *channel;
};

static void tell_of_file(uv_idle_t *idle)
{
    const struct channel *channel = CONTAINER_OF(idle, struct always_ready, idle)->channel;
    channel->fn(channel->data, channel->events);
}

static int pretend_to_watch(struct channel *channel)
{
    struct always_ready *always = calloc(1, sizeof *always);
    if (!always)
        return -ENOMEM;
    uv_idle_init(&channel->poller->uv, &always->idle);
    uv_unref((uv_handle_t *)&always->idle);
    always->channel = channel;
    channel->always_ready = always;
    return 0;
}

static void tell_of_events(void *data, unsigned events)
{
    const struct channel *channel = data;
    if (UNLIKELY(events == DESCRIPTOR_BROKEN)) {
        events = channel->events;
        descriptor_watch_set(channel->watch, events);
    }
    channel->fn(channel->data, events);
}

static int open_watch(struct channel *channel, int fd)
{
    return descriptor_watch_open(channel->poller, fd, tell_of_events, channel, &channel->watch);
}

/* A new watch makes its descriptor non-blocking. So it is made on a decoy, whose number the shared
 * file then takes over. */
static int watch_shared(struct channel *channel)
{
    const int decoy = open_socket(AF_UNIX, SOCK_DGRAM);
    if (decoy < 0)
        return -errno;
    const int error = open_watch(channel, decoy);
    if (error) {
        close(decoy);
        return error;
    }
    descriptor_replace(decoy, channel->fd);
    close(channel->fd);
    channel->fd = decoy;
    return 0;
}

static int start_watch(struct channel *channel)
{
    int error = -EPERM;
    if (channel->traits.kind != CHANNEL_FILE || descriptor_can_be_polled(channel->fd))
        error =
            channel->traits.is_shared ? watch_shared(channel) : open_watch(channel, channel->fd);
    channel->is_polled = error != -EPERM;
    return error == -EPERM ? pretend_to_watch(channel) : error;
}

static int wrap(struct poller *poller, int fd, struct channel_traits traits,
                struct channel **opened)
{
    struct channel *channel = malloc(sizeof *channel);
    if (!channel)
        return -ENOMEM;
    *channel = (struct channel){.fd = fd, .traits = traits, .poller = poller};
    const int error = start_watch(channel);
    if (error)
        free(channel);
    else
        *opened = channel;
    return error;
}

int channel_open(struct poller *poller, int fd, struct channel_traits traits,
                 struct channel **opened)
{
    if (fd < 0)
        return -errno;
    const int error = wrap(poller, fd, traits, opened);
    if (error)
        close(fd);
    return error;
}

int channel_traits_of(int fd, struct channel_traits *traits)
{
    struct stat status;
    if (RETRYING(fstat(fd, &status)) != 0)
        return -errno;
    if (S_ISDIR(status.st_mode))
        return -EISDIR;
    *traits = (struct channel_traits){.kind = isatty(fd) ? CHANNEL_TERMINAL : CHANNEL_FILE};
    if (S_ISSOCK(status.st_mode))
        traits->kind = CHANNEL_SOCKET;
    else if (S_ISFIFO(status.st_mode))
        traits->kind = CHANNEL_PIPE;
    const int mode = fcntl(fd, F_GETFL) & O_ACCMODE;
    traits->directions =
        (mode == O_WRONLY ? 0U : CHANNEL_READABLE) | (mode == O_RDONLY ? 0U : CHANNEL_WRITABLE);
    return 0;
}

int channel_adopt(struct poller *poller, int fd, struct channel **opened)
{
    struct channel_traits traits = {0};
    int error = channel_traits_of(fd, &traits);
    if (!error)
        error = wrap(poller, fd, traits, opened);
    if (!error)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return error;
}

unsigned channel_directions(const struct channel *channel)
{
    return channel->traits.directions;
}

void channel_set_listener(struct channel *channel, channel_fn *fn, void *data)
{
    channel->fn = fn;
    channel->data = data;
}

void channel_watch(struct channel *channel, unsigned events)
{
    if (!change_watched_events(&channel->events, events, &channel->poller->writers))
        return;
    if (channel->is_polled)
        descriptor_watch_set(channel->watch, events);
    else if (events)
        uv_idle_start(&channel->always_ready->idle, tell_of_file);
    else
        uv_idle_stop(&channel->always_ready->idle);
}

static ptrdiff_t last_failure(void)
{
    return errno == EINTR || errno == ENOBUFS ? -EAGAIN : -errno;
}

static NEVER_INLINE ptrdiff_t read_descriptor(const struct channel *channel, char *bytes,
                                              size_t room)
{
    if (channel->traits.is_shared && !descriptor_events(channel->fd, POLLIN, 0))
        return -EAGAIN;
    const ssize_t count = read(channel->fd, bytes, room);
    if (count >= 0)
        return count;
    /* This is how a terminal tells that its other side has gone. */
    return errno == EIO && channel->traits.kind == CHANNEL_TERMINAL ? 0 : last_failure();
}

/* Reading and writing are inline, because the processor mispredicts each return through a frame
 * that was open during a system call. */
INLINE_ACROSS_FILES ptrdiff_t channel_read(struct channel *channel, char *bytes, size_t room)
{
    if (channel->traits.kind != CHANNEL_SOCKET)
        return read_descriptor(channel, bytes, room);
    const ssize_t count = recv(channel->fd, bytes, room, MSG_DONTWAIT);
    return count < 0 ? last_failure() : count;
}

ptrdiff_t channel_peek(const struct channel *channel)
{
    if (channel->traits.kind == CHANNEL_SOCKET) {
        char byte;
        const ssize_t count = recv(channel->fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
        return count < 0 ? last_failure() : count;
    }
    if (channel->has_shut_down)
        return 0;
    const int events = descriptor_events(channel->fd, POLLIN, 0);
    if (!events)
        return -EAGAIN;
    /* On macOS and the BSDs, a pipe that has ended is readable too. */
    return events & POLLIN && (channel->traits.kind != CHANNEL_PIPE || channel_unread(channel) > 0);
}

/* A shared descriptor may block. Once poll has found room, a pipe takes PIPE_BUF bytes without
 * waiting, and a terminal only one. */
static NEVER_INLINE ptrdiff_t write_descriptor(const struct channel *channel, const char *bytes,
                                               size_t size)
{
    if (channel->traits.is_shared && channel->is_polled) {
        if (!descriptor_events(channel->fd, POLLOUT, 0))
            return -EAGAIN;
        const size_t most = channel->traits.kind == CHANNEL_PIPE ? PIPE_BUF : 1;
        size = size < most ? size : most;
    }
    const struct quiet_write quiet = quiet_write_begin(channel->fd);
    const ssize_t count = write(channel->fd, bytes, size);
    quiet_write_end(quiet);
    return count < 0 ? last_failure() : count;
}

INLINE_ACROSS_FILES ptrdiff_t channel_write(struct channel *channel, const char *bytes, size_t size)
{
    if (channel->traits.kind != CHANNEL_SOCKET)
        return write_descriptor(channel, bytes, size);
    const ssize_t count = send_at_once(channel->fd, bytes, size, channel->traits.is_shared);
    return count < 0 ? last_failure() : count;
}

size_t channel_unread(const struct channel *channel)
{
    int count = 0;
    ioctl(channel->fd, FIONREAD, &count);
    return (size_t)count;
}

void channel_shut_down(struct channel *channel)
{
    channel->has_shut_down = true;
    if (channel->traits.kind == CHANNEL_SOCKET && !channel->traits.is_shared)
        shutdown(channel->fd, SHUT_WR);
}

void channel_close(struct channel *channel)
{
    if (!channel)
        return;
    channel_watch(channel, 0);
    if (channel->attachment)
        channel->attachment->end(channel->attachment);
    if (channel->is_polled)
        descriptor_watch_close(channel->watch);
    else
        uv_close((uv_handle_t *)&channel->always_ready->idle, free_handle);
    close(channel->fd);
    free(channel);
}
