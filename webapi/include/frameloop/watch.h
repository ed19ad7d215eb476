/* Watching a file descriptor. */
#ifndef FRAMELOOP_WATCH_H
#define FRAMELOOP_WATCH_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Bits of `events`. */
enum floop_watch_event {
    FLOOP_READABLE = 1, /* also at the end of the stream */
    FLOOP_WRITABLE = 2,
    FLOOP_BROKEN = 4, /* reported along with the watched bits; read or write to learn the error */
};

typedef void floop_watch_fn(floop *loop, floop_descriptor fd, unsigned events, void *data);

/* Runs `fn` in the poll phase of each turn in which `fd` is ready, until you cancel the id. If very
 * many descriptors are ready, they take turns. The descriptor is made non-blocking and stays yours;
 * cancel the watch before you close it. Descriptors 0 to 2 get their flags back when the watch or
 * the process ends.
 *
 * Fails if `fd` is not open, is already watched, or cannot be polled, as a regular file cannot.
 * Windows can watch only sockets: see docs/platforms.md. */
FLOOP_API floop_id floop_watch(floop *loop, floop_descriptor fd, unsigned events,
                               floop_watch_fn *fn, void *data);

/* Changes what a watch waits for; 0 pauses it. */
FLOOP_API int floop_watch_events(floop *loop, floop_id id, unsigned events);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_watch_named(floop *loop, floop_descriptor fd, unsigned events,
                                     const char *name, floop_watch_fn *fn, void *data);
#define floop_watch(loop, fd, events, fn, ...) \
    floop_watch_named(loop, fd, events, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
