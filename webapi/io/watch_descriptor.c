/* Watching a file descriptor. */
#include <fcntl.h>
#include <string.h>

#include <frameloop/watch.h>

#include "scheduler/core/locals.h"
#include "scheduler/queues/io.h"

struct watch {
    uv_poll_t poll;
    floop *loop;
    floop_id id;
    floop_watch_fn *fn;
    void *data;
    int fd;
    unsigned wanted;
    unsigned ready;
};

/* libuv would let a paused watch's descriptor be watched twice, and then lose one of the two. */
struct watched_fds {
    bool *at;
    size_t count;
};

static void free_watched_fds(floop *loop, void *state)
{
    (void)loop;
    free(((struct watched_fds *)state)->at);
}

/* The descriptor's flag, which is valid until the next call. NULL with no memory. */
static bool *watched_flag(floop *loop, int fd)
{
    static const struct local_type type = {sizeof(struct watched_fds), .finish = free_watched_fds};
    struct watched_fds *fds = local_get(loop, &type);
    if (!fds)
        return NULL;
    if ((size_t)fd >= fds->count) {
        const size_t count = 2 * (size_t)fd + 1;
        bool *grown = realloc(fds->at, count * sizeof *grown);
        if (!grown)
            return NULL;
        memset(grown + fds->count, 0, (count - fds->count) * sizeof *grown);
        *fds = (struct watched_fds){grown, count};
    }
    return &fds->at[fd];
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct watch *watch = CONTAINER_OF(poll, struct watch, poll);
    if (status < 0)
        watch->ready = FLOOP_BROKEN | watch->wanted;
    else
        watch->ready = (events & UV_READABLE ? FLOOP_READABLE : 0U) |
                       (events & UV_WRITABLE ? FLOOP_WRITABLE : 0U);
    io_ready(watch->loop, watch->id, PLACE_POLL);
}

static int start_polling(struct watch *watch)
{
    return uv_poll_start(&watch->poll,
                         (watch->wanted & FLOOP_READABLE ? UV_READABLE : 0) |
                             (watch->wanted & FLOOP_WRITABLE ? UV_WRITABLE : 0),
                         on_ready);
}

static void run_watch(floop *loop, void *self)
{
    struct watch *watch = self;
    /* libuv stops watching after an error. */
    if (watch->ready & FLOOP_BROKEN)
        start_polling(watch);
    if (watch->ready & watch->wanted)
        watch->fn(loop, watch->fd, watch->ready & (watch->wanted | FLOOP_BROKEN), watch->data);
}

static void free_watch(uv_handle_t *poll)
{
    free(CONTAINER_OF(poll, struct watch, poll));
}

static void close_watch(floop *loop, void *self)
{
    struct watch *watch = self;
    bool *is_watched = watched_flag(loop, watch->fd);
    if (is_watched)
        *is_watched = false;
    uv_close((uv_handle_t *)&watch->poll, free_watch);
}

static int check_events(unsigned events, const char *call)
{
    if (!(events & ~(unsigned)(FLOOP_READABLE | FLOOP_WRITABLE)))
        return 0;
    return floop_fail(FLOOP_EINVAL,
                      "%s: events %#x has bits other than FLOOP_READABLE and "
                      "FLOOP_WRITABLE",
                      call, events);
}

static int fail_to_watch(int fd, int error, const char *call)
{
    const char *cause = floop_strerror(error);
    if (error == UV_EPERM)
        cause = "it cannot be polled, as a regular file cannot";
    else if (error == UV_EEXIST)
        cause = "it is already watched";
    return floop_fail(error, "%s: cannot watch descriptor %d: %s", call, fd, cause);
}

/* Makes a watch whose handle is open, and marks its descriptor. */
static struct watch *open_watch(floop *loop, int fd, const char *call)
{
    if (fcntl(fd, F_GETFD) < 0) {
        fail_to_watch(fd, -errno, call);
        return NULL;
    }
    bool *is_watched = watched_flag(loop, fd);
    struct watch *watch = is_watched ? calloc(1, sizeof *watch) : NULL;
    if (!watch) {
        fail_no_memory(call);
        return NULL;
    }
    const int error = *is_watched ? UV_EEXIST : uv_poll_init(&loop->poller.uv, &watch->poll, fd);
    if (error) {
        fail_to_watch(fd, error, call);
        free(watch);
        return NULL;
    }
    uv_unref((uv_handle_t *)&watch->poll);
    *is_watched = true;
    watch->loop = loop;
    watch->fd = fd;
    return watch;
}

floop_id floop_watch_named(floop *loop, int fd, unsigned events, const char *name,
                           floop_watch_fn *fn, void *data)
{
    static const char call[] = "floop_watch";
    if (guard_schedule(loop, fn, call) || check_events(events, call))
        return 0;
    struct watch *watch = open_watch(loop, fd, call);
    if (!watch)
        return 0;
    watch->fn = fn;
    watch->data = data;
    watch->wanted = events;
    watch->id = io_open(
        loop, &(struct io_source){FLOOP_KIND_WATCH, name, run_watch, close_watch, watch, data},
        call);
    const floop_id id = watch->id;
    if (id)
        start_polling(watch);
    else
        close_watch(loop, watch);
    return id;
}

floop_id(floop_watch)(floop *loop, int fd, unsigned events, floop_watch_fn *fn, void *data)
{
    return floop_watch_named(loop, fd, events, NULL, fn, data);
}

int floop_watch_events(floop *loop, floop_id id, unsigned events)
{
    if (guard_admit(loop, __func__) || check_events(events, __func__) ||
        !callback_require(loop, id, __func__).record)
        return floop_last_error();
    struct watch *watch = io_find(loop, id, run_watch);
    if (!watch)
        return floop_fail(FLOOP_EINVAL, "%s: the id is not from floop_watch", __func__);
    if (watch->wanted == events)
        return 0;
    watch->wanted = events;
    const int error = start_polling(watch);
    return error ? fail_to_watch(watch->fd, error, __func__) : 0;
}
