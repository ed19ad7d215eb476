#include "scheduler/platform/descriptor_watch.h"

#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/libuv/uv_poller.h"

_Static_assert((int)DESCRIPTOR_READABLE == (int)UV_READABLE &&
                   (int)DESCRIPTOR_WRITABLE == (int)UV_WRITABLE,
               "events pass to and from libuv as they are");

/* The crowd costs one more system call in each look, which only many descriptors make up for. */
enum {
    MOST_IN_LIBUV = 32
};

enum {
    ROUND_MS = 10 /* how often a stranded watch is tried */
};

struct descriptor_watch {
    struct poller *poller;
    uv_poll_t *poll; /* A watch that gives this up on joining the crowd stays with the crowd. */
    descriptor_fn *fn;
    void *data;
    floop_descriptor fd;
    unsigned char events;
    bool is_in_crowd;
    bool is_distrusted;
    bool is_stranded; /* It is listed with the crowd, but the kernel has had no room for it. */
};

struct libuv_watch {
    uv_poll_t poll;
    struct descriptor_watch *watch;
};

static int open_poll(struct descriptor_watch *watch)
{
    struct libuv_watch *made = calloc(1, sizeof *made);
    const int error =
        made ? uv_poll_init_socket(&watch->poller->uv, &made->poll, watch->fd) : UV_ENOMEM;
    if (error) {
        free(made);
        return error_from_libuv(error);
    }
    uv_unref((uv_handle_t *)&made->poll);
    made->watch = watch;
    watch->poll = &made->poll;
    return 0;
}

static void close_poll(struct descriptor_watch *watch)
{
    if (watch->poll)
        uv_close((uv_handle_t *)watch->poll, free_handle);
    watch->poll = NULL;
}

int descriptor_watch_open(struct poller *poller, floop_descriptor fd, descriptor_fn *fn, void *data,
                          struct descriptor_watch **opened)
{
    struct descriptor_watch *watch = malloc(sizeof *watch);
    if (!watch)
        return -ENOMEM;
    *watch = (struct descriptor_watch){.poller = poller, .fn = fn, .data = data, .fd = fd};
    const int error = open_poll(watch);
    if (error)
        free(watch);
    else
        *opened = watch;
    return error;
}

static void tell_of_events(uv_poll_t *poll, int status, int events)
{
    struct descriptor_watch *watch = CONTAINER_OF(poll, struct libuv_watch, poll)->watch;
    unsigned news = status < 0 ? DESCRIPTOR_BROKEN : (unsigned)events;
    if (status < 0)
        descriptor_watch_set(watch, 0);
    else if (watch->is_distrusted) /* Our own code takes no harm from a read that finds nothing. */
        news = system_confirm_events(watch->fd, news);
    if (news)
        watch->fn(watch->data, news);
}

static void tell_member(struct descriptor_watch *watch, unsigned events)
{
    const unsigned wanted = watch->events;
    if (events == DESCRIPTOR_BROKEN)
        descriptor_watch_set(watch, 0);
    watch->fn(watch->data, events & (wanted | DESCRIPTOR_BROKEN));
}

static void tell_of_crowd(uv_loop_t *uv, const struct crowd_news *news, int count)
{
    const struct watch_places *places = &CONTAINER_OF(uv, struct poller, uv)->watches;
    /* The watches of a large crowd are not in the cache. A short loop waits for them together. */
    for (int i = 0; i < count; i++) {
        if (places->in_crowd[news[i].fd])
            __builtin_prefetch(places->in_crowd[news[i].fd]->data);
    }
    for (int i = 0; i < count; i++) {
        if (places->in_crowd[news[i].fd])
            tell_member(places->in_crowd[news[i].fd], news[i].events);
    }
}

static struct watch_places *places_of(const struct descriptor_watch *watch)
{
    return &watch->poller->watches;
}

static bool make_room(struct watch_places *places, size_t fd)
{
    if (fd < places->room)
        return true;
    const size_t entry = sizeof(struct descriptor_watch *);
    const size_t room = 2 * fd + 1;
    struct descriptor_watch **grown = realloc(places->in_crowd, room * entry);
    if (!grown)
        return false;
    memset(grown + places->room, 0, (room - places->room) * entry);
    places->in_crowd = grown;
    places->room = room;
    return true;
}

static bool join_crowd(struct descriptor_watch *watch, unsigned events)
{
    struct watch_places *places = places_of(watch);
    if (!places->crowd && (places->crowd = crowd_open(&watch->poller->uv, tell_of_crowd))) {
        uv_timer_init(&watch->poller->uv, &places->rounds);
        uv_unref((uv_handle_t *)&places->rounds);
    }
    if (!places->crowd || !make_room(places, (size_t)watch->fd) ||
        !crowd_set(places->crowd, watch->fd, 0, events))
        return false;
    places->in_crowd[watch->fd] = watch;
    watch->is_in_crowd = true;
    /* This saves a server memory. The program's own watches keep the handle, since one that is
     * closing would make floop_is_alive true just after floop_watch. */
    if (!watch->is_distrusted)
        close_poll(watch);
    return true;
}

static void set_in_crowd(struct descriptor_watch *watch, unsigned events)
{
    struct watch_places *places = places_of(watch);
    if (!watch->is_stranded)
        crowd_set(places->crowd, watch->fd, watch->events, events);
    watch->is_stranded &= events != 0;
    watch->is_in_crowd = events != 0;
    if (!events)
        places->in_crowd[watch->fd] = NULL;
}

/* A stranded watch is told that it is ready, since our own code takes no harm if it is not. */
static void make_round(uv_timer_t *rounds)
{
    struct watch_places *places = CONTAINER_OF(rounds, struct watch_places, rounds);
    uv_timer_stop(rounds);
    for (size_t fd = 0; fd < places->room; fd++) {
        struct descriptor_watch *watch = places->in_crowd[fd];
        if (!watch || !watch->is_stranded)
            continue;
        watch->is_stranded = !crowd_set(places->crowd, watch->fd, 0, watch->events);
        if (watch->is_stranded) {
            uv_timer_start(rounds, make_round, ROUND_MS, 0);
            watch->fn(watch->data, watch->events);
        }
    }
}

/* For a watch that has given up its handle, and can get neither that nor its place back. Its owner
 * could do nothing with an error. It has been in the crowd, so the table has room for it. */
static void strand(struct descriptor_watch *watch)
{
    struct watch_places *places = places_of(watch);
    places->in_crowd[watch->fd] = watch;
    watch->is_in_crowd = watch->is_stranded = true;
    if (!uv_is_active((uv_handle_t *)&places->rounds))
        uv_timer_start(&places->rounds, make_round, ROUND_MS, 0);
}

static int set_in_libuv(struct descriptor_watch *watch, unsigned events)
{
    int error = events && watch->is_distrusted ? descriptor_check(watch->fd) : 0;
    if (!watch->poll && open_poll(watch) != 0) {
        strand(watch);
        return 0;
    }
    if (!error)
        error = error_from_libuv(uv_poll_start(watch->poll, (int)events, tell_of_events));
    if (error)
        return error;
    places_of(watch)->in_libuv += events != 0;
    places_of(watch)->in_libuv -= watch->events != 0;
    return 0;
}

/* libuv tells the kernel of a watch only in the next look, and aborts if the descriptor has been
 * closed by then. The crowd tells it at once. */
void descriptor_watch_distrust(struct descriptor_watch *watch)
{
    watch->is_distrusted = true;
}

int descriptor_watch_set(struct descriptor_watch *watch, unsigned events)
{
    if (events == watch->events)
        return 0;
    const bool wants_crowd = !watch->events && (watch->is_distrusted || !watch->poll ||
                                                places_of(watch)->in_libuv >= MOST_IN_LIBUV);
    int error = 0;
    if (watch->is_in_crowd)
        set_in_crowd(watch, events);
    else if (!wants_crowd || !join_crowd(watch, events))
        error = set_in_libuv(watch, events);
    if (!error)
        watch->events = (unsigned char)events;
    return error;
}

void descriptor_watch_close(struct descriptor_watch *watch)
{
    descriptor_watch_set(watch, 0);
    close_poll(watch);
    free(watch);
}
