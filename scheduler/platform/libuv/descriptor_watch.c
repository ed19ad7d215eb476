#include "scheduler/platform/descriptor_watch.h"

#include <stdlib.h>

#include "scheduler/platform/libuv/uv_poller.h"

_Static_assert((int)DESCRIPTOR_READABLE == (int)UV_READABLE &&
                   (int)DESCRIPTOR_WRITABLE == (int)UV_WRITABLE,
               "events pass to and from libuv as they are");

struct descriptor_watch {
    uv_poll_t poll;
    descriptor_fn *fn;
    void *data;
};

int descriptor_watch_open(struct poller *poller, int fd, descriptor_fn *fn, void *data,
                          struct descriptor_watch **opened)
{
    struct descriptor_watch *watch = calloc(1, sizeof *watch);
    const int error = watch ? uv_poll_init(&poller->uv, &watch->poll, fd) : UV_ENOMEM;
    if (error) {
        free(watch);
        return error;
    }
    uv_unref((uv_handle_t *)&watch->poll);
    watch->fn = fn;
    watch->data = data;
    *opened = watch;
    return 0;
}

static void tell_of_events(uv_poll_t *poll, int status, int events)
{
    const struct descriptor_watch *watch = CONTAINER_OF(poll, struct descriptor_watch, poll);
    watch->fn(watch->data, status < 0 ? DESCRIPTOR_BROKEN : (unsigned)events);
}

int descriptor_watch_set(struct descriptor_watch *watch, unsigned events)
{
    return uv_poll_start(&watch->poll, (int)events, tell_of_events);
}

void descriptor_watch_close(struct descriptor_watch *watch)
{
    uv_close((uv_handle_t *)&watch->poll, free_handle);
}
