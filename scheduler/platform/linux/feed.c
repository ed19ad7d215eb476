/* The feed is inotify. libuv's own watches drop the news of an overflow, give every event in a
 * directory to every watch on it, and read all events in one go. */
#include "scheduler/platform/posix/files/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "scheduler/platform/posix/failures.h"

enum {
    NO_INODE = THE_SYSTEM, /* inotify's number for an overflow, and ours for a mount too */
    BUFFER_SIZE = 4096,
    WRITES = IN_MODIFY | IN_ATTRIB,
    NAMES = IN_CREATE | IN_DELETE | IN_MOVE,
    PLACE = IN_MOVE_SELF | IN_DELETE_SELF
};

struct feed {
    int inotify;
    int mounts;
    int epoll; /* It holds the other two. */
    size_t next, size;
    alignas(struct inotify_event) char buffer[BUFFER_SIZE];
};

int feed_hear(struct feed *feed, const struct watcher_aim *aim)
{
    static const uint32_t masks[] = {
        [SCOPE_PLACE] = PLACE | IN_ONLYDIR | IN_DONT_FOLLOW,
        [SCOPE_NAME] = NAMES | IN_ONLYDIR,
        [SCOPE_ENTRY] = NAMES | WRITES | IN_ONLYDIR,
        [SCOPE_CONTENTS] = NAMES | WRITES | PLACE,
    };
    const uint32_t mask = masks[aim->scope] | IN_MASK_ADD | IN_EXCL_UNLINK;
    const int subject = RETRYING(inotify_add_watch(feed->inotify, aim->path, mask));
    return subject < 0 ? -errno : subject;
}

/* inotify keeps nothing for an entry. */
void feed_narrow(struct feed *feed, int subject, const char *name)
{
    (void)feed;
    (void)subject;
    (void)name;
}

void feed_forget(struct feed *feed, int subject)
{
    inotify_rm_watch(feed->inotify, subject);
}

const char *file_watcher_limit_text(int error)
{
    if (error == -ENOSPC)
        return "the system's limit on watches is reached (fs.inotify.max_user_watches)";
    if (error == -EMFILE)
        return "too many open files, or too many watching loops (fs.inotify.max_user_instances)";
    return NULL;
}

static bool mounts_have_changed(const struct feed *feed)
{
    struct epoll_event ready[2];
    const int count = epoll_wait(feed->epoll, ready, 2, 0);
    for (int i = 0; i < count; i++) {
        if (ready[i].data.fd == feed->mounts)
            return true;
    }
    return false;
}

static const struct inotify_event *next_event(struct feed *feed)
{
    static const struct inotify_event mount = {.wd = NO_INODE};
    if (feed->next == feed->size) {
        if (mounts_have_changed(feed))
            return &mount;
        const ssize_t size = RETRYING(read(feed->inotify, feed->buffer, sizeof feed->buffer));
        if (size <= 0)
            return NULL;
        feed->next = 0;
        feed->size = (size_t)size;
    }
    const struct inotify_event *event = (void *)(feed->buffer + feed->next);
    feed->next += sizeof *event + event->len;
    return event;
}

static enum file_news news_of(const struct inotify_event *event)
{
    if (event->wd == NO_INODE)
        return event->mask & IN_Q_OVERFLOW ? NEWS_LOST : NEWS_REROUTED;
    return event->mask & WRITES ? NEWS_WRITTEN : NEWS_RENAMED;
}

bool feed_next(struct feed *feed, struct news *news)
{
    const struct inotify_event *event = next_event(feed);
    if (event)
        *news = (struct news){event->wd, event->len ? event->name : NULL, news_of(event)};
    return event != NULL;
}

static int add_to_epoll(const struct feed *feed, int fd, uint32_t events)
{
    struct epoll_event event = {.events = events, .data.fd = fd};
    return epoll_ctl(feed->epoll, EPOLL_CTL_ADD, fd, &event) == 0 ? 0 : -errno;
}

static int open_descriptors(struct feed *feed)
{
    feed->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (feed->inotify < 0)
        return -errno;
    feed->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (feed->epoll < 0)
        return -errno;
    /* inotify is silent about mounts. This file is always readable, and has an edge at each. Its
     * POLLPRI is of no use, since a host that polls the loop's descriptor would clear that. With no
     * /proc, mounts go unheard. */
    feed->mounts = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    const int error =
        feed->mounts < 0 ? -errno : add_to_epoll(feed, feed->mounts, EPOLLIN | EPOLLET);
    if (is_trouble(error) || error == -ENOSPC)
        return error;
    if (!error)
        mounts_have_changed(feed); /* This takes the first edge, which means nothing. */
    return add_to_epoll(feed, feed->inotify, EPOLLIN);
}

int feed_open(struct feed **opened)
{
    struct feed *feed = malloc(sizeof *feed);
    if (!feed)
        return -ENOMEM;
    *feed = (struct feed){.mounts = -1, .epoll = -1};
    const int error = open_descriptors(feed);
    if (error)
        feed_free(feed);
    else
        *opened = feed;
    return error;
}

int feed_descriptor(const struct feed *feed)
{
    return feed->epoll;
}

void feed_free(struct feed *feed)
{
    const int descriptors[] = {feed->epoll, feed->mounts, feed->inotify};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    free(feed);
}
