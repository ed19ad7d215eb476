#include "scheduler/platform/linux/doorbell.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int watch_both(const struct doorbell *doorbell, int operation, uint32_t events)
{
    struct epoll_event event = {.events = events};
    if (epoll_ctl(doorbell->fd, operation, doorbell->bell, &event) < 0)
        return -1;
    return epoll_ctl(doorbell->fd, operation, doorbell->behind, &event);
}

int doorbell_open(struct doorbell *doorbell, int behind)
{
    const int fd = epoll_create1(EPOLL_CLOEXEC);
    if (fd < 0)
        return -errno;
    *doorbell = (struct doorbell){
        .open = true, .fd = fd, .bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), .behind = behind};
    if (doorbell->bell >= 0 && watch_both(doorbell, EPOLL_CTL_ADD, EPOLLIN) == 0)
        return 0;
    const int error = -errno;
    doorbell_close(doorbell);
    return error;
}

void doorbell_close(struct doorbell *doorbell)
{
    if (!doorbell->open)
        return;
    if (doorbell->bell >= 0)
        close(doorbell->bell);
    close(doorbell->fd);
    *doorbell = (struct doorbell){0};
}

void doorbell_ring(struct doorbell *doorbell, bool ringing)
{
    if (!doorbell->open || doorbell->ringing == ringing)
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
    if (!doorbell->open || doorbell->muted == muted)
        return;
    watch_both(doorbell, EPOLL_CTL_MOD, muted ? 0 : EPOLLIN);
    doorbell->muted = muted;
}
