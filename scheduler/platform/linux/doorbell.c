/* The doorbell is an epoll descriptor that watches two others: an eventfd, and libuv's own. */
#include "scheduler/platform/doorbell.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "scheduler/platform/libuv/uv_poller.h"

struct doorbell {
    bool ringing;
    bool muted;
    int fd;
    int bell;
    int libuv;
};

static int watch_both(const struct doorbell *doorbell, int operation, uint32_t events)
{
    struct epoll_event event = {.events = events};
    if (epoll_ctl(doorbell->fd, operation, doorbell->bell, &event) < 0)
        return -1;
    return epoll_ctl(doorbell->fd, operation, doorbell->libuv, &event);
}

int doorbell_open(struct poller *poller, struct doorbell **opened)
{
    struct doorbell *doorbell = calloc(1, sizeof *doorbell);
    if (!doorbell)
        return -ENOMEM;
    doorbell->libuv = uv_backend_fd(&poller->uv);
    doorbell->fd = epoll_create1(EPOLL_CLOEXEC);
    doorbell->bell = doorbell->fd < 0 ? -1 : eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (doorbell->bell < 0 || watch_both(doorbell, EPOLL_CTL_ADD, EPOLLIN) < 0) {
        const int error = -errno;
        doorbell_close(doorbell);
        return error;
    }
    *opened = doorbell;
    return 0;
}

void doorbell_close(struct doorbell *doorbell)
{
    if (doorbell->bell >= 0)
        close(doorbell->bell);
    if (doorbell->fd >= 0)
        close(doorbell->fd);
    free(doorbell);
}

int doorbell_descriptor(const struct doorbell *doorbell)
{
    return doorbell->fd;
}

void doorbell_ring(struct doorbell *doorbell, bool ringing)
{
    if (doorbell->ringing == ringing)
        return;
    eventfd_t count = 1;
    if (ringing)
        eventfd_write(doorbell->bell, count);
    else
        eventfd_read(doorbell->bell, &count);
    doorbell->ringing = ringing;
}

void doorbell_mute(struct doorbell *doorbell, bool muted)
{
    if (doorbell->muted == muted)
        return;
    watch_both(doorbell, EPOLL_CTL_MOD, muted ? 0 : EPOLLIN);
    doorbell->muted = muted;
}
