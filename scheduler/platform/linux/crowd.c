/* The crowd is an epoll descriptor of our own, which libuv watches as one descriptor. */
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "scheduler/platform/descriptor_watch.h"
#include "scheduler/platform/libuv/uv_poller.h"

/* One look takes this many at most. epoll goes round its ready descriptors, so none is starved. */
enum {
    BATCH = 128
};

struct crowd {
    uv_poll_t poll;
    int fd;
    crowd_fn *fn;
};

static unsigned events_of(uint32_t happened)
{
    if (happened & EPOLLERR)
        return DESCRIPTOR_BROKEN;
    return (happened & (EPOLLIN | EPOLLHUP) ? DESCRIPTOR_READABLE : 0U) |
           (happened & (EPOLLOUT | EPOLLHUP) ? DESCRIPTOR_WRITABLE : 0U);
}

static void take_batch(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    const struct crowd *crowd = CONTAINER_OF(poll, struct crowd, poll);
    struct epoll_event ready[BATCH];
    const int count = epoll_wait(crowd->fd, ready, BATCH, 0);
    struct crowd_news news[BATCH];
    for (int i = 0; i < count; i++)
        news[i] = (struct crowd_news){ready[i].data.fd, events_of(ready[i].events)};
    if (count > 0)
        crowd->fn(poll->loop, news, count);
}

struct crowd *crowd_open(uv_loop_t *uv, crowd_fn *fn)
{
    struct crowd *crowd = calloc(1, sizeof *crowd);
    if (!crowd)
        return NULL;
    crowd->fn = fn;
    crowd->fd = epoll_create1(EPOLL_CLOEXEC);
    if (crowd->fd < 0 || uv_poll_init(uv, &crowd->poll, crowd->fd) != 0) {
        crowd_free(crowd);
        return NULL;
    }
    uv_poll_start(&crowd->poll, UV_READABLE, take_batch);
    uv_unref((uv_handle_t *)&crowd->poll);
    return crowd;
}

bool crowd_set(struct crowd *crowd, int fd, unsigned before, unsigned events)
{
    struct epoll_event wanted = {.events = (events & DESCRIPTOR_READABLE ? EPOLLIN : 0U) |
                                           (events & DESCRIPTOR_WRITABLE ? EPOLLOUT : 0U),
                                 .data.fd = fd};
    const int change = events ? EPOLL_CTL_MOD : EPOLL_CTL_DEL;
    return epoll_ctl(crowd->fd, before ? change : EPOLL_CTL_ADD, fd, &wanted) == 0;
}

void crowd_free(struct crowd *crowd)
{
    if (crowd && crowd->fd >= 0)
        close(crowd->fd);
    free(crowd);
}
