/* Notifiers and their watchers, on inotify. libuv's own watches drop the news of an overflow, give
 * every event in a directory to every watch on it, and read all events in one go. */
#include "scheduler/platform/file_watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "scheduler/base/list.h"
#include "scheduler/platform/descriptor_watch.h"

enum {
    NO_INODE = -1, /* inotify's number for an overflow, and ours for a mount too */
    BUFFER_SIZE = 4096,
    WRITES = IN_MODIFY | IN_ATTRIB,
    NAMES = IN_CREATE | IN_DELETE | IN_MOVE,
    PLACE = IN_MOVE_SELF | IN_DELETE_SELF
};

/* No entry can have either of these names. */
static const char itself[] = "";
static const char everything[] = "/";

struct topic {
    int inode; /* inotify's number for it */
    const char *name;
};

/* The watchers of one topic. An event goes to two audiences at most, so it costs nothing for the
 * watchers of other names. */
struct audience {
    struct topic topic;
    struct list watchers;
    struct audience *whole; /* the audience of the inode itself; NULL if this is that one */
    size_t users;           /* its watchers, and the audiences whose `whole` it is */
    char name[];
};

struct file_watcher {
    struct list link;
    struct audience *audience;
    file_news_fn *fn;
    void *data;
};

struct notifier {
    int inotify;
    int mounts;
    int epoll; /* It holds the other two. */
    struct descriptor_watch *watch;
    notifier_fn *fn;
    void *data;
    void *audiences; /* a tsearch tree, by topic */
    /* One event may have thousands of watchers, so telling of it can stop and go on. */
    const struct inotify_event *event;
    bool has_second_audience;
    struct list untold;
    size_t next, size;
    alignas(struct inotify_event) char buffer[BUFFER_SIZE];
};

static int compare_topics(const void *left, const void *right)
{
    const struct topic *a = left;
    const struct topic *b = right;
    return a->inode != b->inode ? (a->inode > b->inode) - (a->inode < b->inode)
                                : strcmp(a->name, b->name);
}

static struct audience *find_audience(struct notifier *notifier, int inode, const char *name)
{
    void **found = tfind(&(struct topic){inode, name}, &notifier->audiences, compare_topics);
    return found ? *found : NULL;
}

/* Counts one more user of an audience, which is made if need be. Returns NULL with no memory. */
static struct audience *join(struct notifier *notifier, int inode, const char *name,
                             struct audience *whole)
{
    struct audience *audience = find_audience(notifier, inode, name);
    if (!audience) {
        const size_t size = strlen(name) + 1;
        audience = malloc(sizeof *audience + size);
        if (!audience)
            return NULL;
        *audience = (struct audience){.topic = {inode, audience->name}, .whole = whole};
        memcpy(audience->name, name, size);
        list_init(&audience->watchers);
        if (!tsearch(audience, &notifier->audiences, compare_topics)) {
            free(audience);
            return NULL;
        }
        if (whole)
            whole->users++;
    }
    audience->users++;
    return audience;
}

static void stop_hearing(const struct notifier *notifier, int inode)
{
    if (inode != NO_INODE)
        inotify_rm_watch(notifier->inotify, inode);
}

static void leave(struct notifier *notifier, struct audience *audience)
{
    while (audience && --audience->users == 0) {
        struct audience *whole = audience->whole;
        if (!whole)
            stop_hearing(notifier, audience->topic.inode);
        tdelete(audience, &notifier->audiences, compare_topics);
        free(audience);
        audience = whole;
    }
}

static int join_for(struct notifier *notifier, const struct watcher_aim *aim,
                    struct audience **joined)
{
    static const uint32_t masks[] = {
        [SCOPE_PLACE] = PLACE | IN_ONLYDIR | IN_DONT_FOLLOW,
        [SCOPE_NAME] = NAMES | IN_ONLYDIR,
        [SCOPE_ENTRY] = NAMES | WRITES | IN_ONLYDIR,
        [SCOPE_CONTENTS] = NAMES | WRITES | PLACE,
    };
    int inode = NO_INODE;
    if (aim->scope != SCOPE_SYSTEM) {
        const uint32_t mask = masks[aim->scope] | IN_MASK_ADD | IN_EXCL_UNLINK;
        inode = inotify_add_watch(notifier->inotify, aim->path, mask);
        if (inode < 0)
            return -errno;
    }
    struct audience *whole = join(notifier, inode, itself, NULL);
    if (!whole) {
        stop_hearing(notifier, inode);
        return -ENOMEM;
    }
    const char *name = aim->scope == SCOPE_CONTENTS ? everything : aim->name;
    *joined = join(notifier, inode, name ? name : itself, whole);
    leave(notifier, whole);
    return *joined ? 0 : -ENOMEM;
}

int file_watcher_aim(struct notifier *notifier, const struct watcher_aim *aim,
                     struct file_watcher **watcher)
{
    struct file_watcher *aimed = *watcher ? *watcher : calloc(1, sizeof *aimed);
    if (!aimed)
        return -ENOMEM;
    struct audience *audience = NULL;
    const int error = join_for(notifier, aim, &audience);
    if (!audience) {
        if (!*watcher)
            free(aimed);
        return error;
    }
    struct audience *former = aimed->audience;
    if (audience != former) {
        if (former)
            list_remove(&aimed->link);
        list_append(&audience->watchers, &aimed->link);
    }
    aimed->audience = audience;
    aimed->fn = aim->fn;
    aimed->data = aim->data;
    leave(notifier, former);
    *watcher = aimed;
    return 0;
}

void file_watcher_close(struct notifier *notifier, struct file_watcher **watcher)
{
    if (!*watcher)
        return;
    list_remove(&(*watcher)->link);
    leave(notifier, (*watcher)->audience);
    free(*watcher);
    *watcher = NULL;
}

const char *file_watcher_limit_text(int error)
{
    if (error == -ENOSPC)
        return "the system's limit on watches is reached (fs.inotify.max_user_watches)";
    if (error == -EMFILE)
        return "too many open files, or too many watching loops (fs.inotify.max_user_instances)";
    return NULL;
}

static bool mounts_have_changed(const struct notifier *notifier)
{
    struct epoll_event ready[2];
    const int count = epoll_wait(notifier->epoll, ready, 2, 0);
    for (int i = 0; i < count; i++) {
        if (ready[i].data.fd == notifier->mounts)
            return true;
    }
    return false;
}

static const struct inotify_event *next_event(struct notifier *notifier)
{
    static const struct inotify_event mount = {.wd = NO_INODE};
    if (notifier->next == notifier->size) {
        if (mounts_have_changed(notifier))
            return &mount;
        const ssize_t size = read(notifier->inotify, notifier->buffer, sizeof notifier->buffer);
        if (size <= 0)
            return NULL;
        notifier->next = 0;
        notifier->size = (size_t)size;
    }
    const struct inotify_event *event = (void *)(notifier->buffer + notifier->next);
    notifier->next += sizeof *event + event->len;
    return event;
}

/* Lines up the event's next audience, or the next event's first. Returns false if there is none. */
static bool call_audience(struct notifier *notifier)
{
    const char *name = everything;
    if (!notifier->has_second_audience) {
        notifier->event = next_event(notifier);
        if (!notifier->event)
            return false;
        name = notifier->event->len ? notifier->event->name : itself;
    }
    notifier->has_second_audience = !notifier->has_second_audience;
    struct audience *audience = find_audience(notifier, notifier->event->wd, name);
    if (audience) {
        /* The empty head takes the other's place in the ring. */
        list_append(&audience->watchers, &notifier->untold);
        list_remove(&audience->watchers);
    }
    return true;
}

static enum file_news news_of(const struct inotify_event *event)
{
    if (event->wd == NO_INODE)
        return event->mask & IN_Q_OVERFLOW ? NEWS_LOST : NEWS_REROUTED;
    return event->mask & WRITES ? NEWS_WRITTEN : NEWS_RENAMED;
}

bool notifier_read(struct notifier *notifier, unsigned steps)
{
    for (; steps > 0; steps--) {
        struct list *link = list_pop(&notifier->untold);
        if (link) {
            const struct file_watcher *watcher = CONTAINER_OF(link, struct file_watcher, link);
            const struct inotify_event *event = notifier->event;
            list_append(&watcher->audience->watchers, link);
            watcher->fn(watcher->data, news_of(event), event->len ? event->name : NULL);
        } else if (!call_audience(notifier)) {
            return false;
        }
    }
    return true;
}

static int add_to_epoll(const struct notifier *notifier, int fd, uint32_t events)
{
    struct epoll_event event = {.events = events, .data.fd = fd};
    return epoll_ctl(notifier->epoll, EPOLL_CTL_ADD, fd, &event) == 0 ? 0 : -errno;
}

static int open_descriptors(struct notifier *notifier)
{
    notifier->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (notifier->inotify < 0)
        return -errno;
    notifier->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (notifier->epoll < 0)
        return -errno;
    /* inotify is silent about mounts. This file is always readable, and has an edge at each. Its
     * POLLPRI is of no use, since a host that polls the loop's descriptor would clear that. With no
     * /proc, mounts go unheard. */
    notifier->mounts = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    if (notifier->mounts >= 0 && add_to_epoll(notifier, notifier->mounts, EPOLLIN | EPOLLET) == 0)
        mounts_have_changed(notifier); /* This takes the first edge, which means nothing. */
    return add_to_epoll(notifier, notifier->inotify, EPOLLIN);
}

static void tell_of_news(void *self, unsigned events)
{
    (void)events;
    const struct notifier *notifier = self;
    notifier->fn(notifier->data);
}

int notifier_open(struct poller *poller, notifier_fn *fn, void *data, struct notifier **opened)
{
    struct notifier *notifier = malloc(sizeof *notifier);
    if (!notifier)
        return -ENOMEM;
    *notifier = (struct notifier){.mounts = -1, .epoll = -1, .fn = fn, .data = data};
    list_init(&notifier->untold);
    int error = open_descriptors(notifier);
    if (!error)
        error = descriptor_watch_open(poller, notifier->epoll, tell_of_news, notifier,
                                      &notifier->watch);
    if (error) {
        notifier_free(notifier);
        return error;
    }
    notifier_listen(notifier, true);
    *opened = notifier;
    return 0;
}

/* Setting a watch fails only if another has the same descriptor, and this one is ours alone. */
void notifier_listen(struct notifier *notifier, bool listens)
{
    descriptor_watch_set(notifier->watch, listens ? DESCRIPTOR_READABLE : 0);
}

void notifier_detach(struct notifier *notifier)
{
    descriptor_watch_close(notifier->watch);
}

void notifier_free(struct notifier *notifier)
{
    const int descriptors[] = {notifier->epoll, notifier->mounts, notifier->inotify};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    free(notifier);
}
