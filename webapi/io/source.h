/* What sockets, servers and file watches share: an id, and a target for its events. */
#ifndef WEBAPI_IO_SOURCE_H
#define WEBAPI_IO_SOURCE_H

#include <frameloop/source.h>

#include "scheduler/seams/io.h"
#include "webapi/events/events.h"
#include "webapi/promise/result.h"

struct source;
typedef void source_fn(struct source *source);

struct source_type {
    const char *name;          /* a name for messages and traces, such as "TCP socket" */
    const char *const *events; /* the names of the events that it fires, and then NULL */
    bool is_socket;
    /* `run` is a task that follows each source_ready. It fires one event at most. */
    source_fn *run;
    source_fn *listener_added; /* It may be NULL. */
    source_fn *close;          /* It is called as the id ends. */
};

/* Types that have the same `run` are a family, as streams are. One with no `events` stands for its
 * whole family in source_require and source_find. */

/* A source is the first member of a larger struct, its owner. The owner lasts until the id has
 * ended, its task has returned and nothing holds it. So the owner's code may go on after a listener
 * has cancelled the id. */
struct source {
    const struct source_type *type;
    floop *loop;
    floop_id id; /* It is 0 once the id has ended. */
    floop_target *target;
    unsigned holders;
};

/* Makes a zeroed owner of `size` bytes, or fails naming `call`, which the loop has admitted. */
void *source_open(floop *loop, const struct source_type *type, size_t size, const char *call);

/* Returns the source that `id` names, or fails naming `call`. The source must be of `type`, unless
 * that is NULL. */
void *source_require(floop *loop, floop_id id, const struct source_type *type, const char *call);

/* As source_require, but it sets no error and does not check the thread. */
void *source_find(const floop *loop, floop_id id, const struct source_type *type);

static inline void source_ready(const struct source *source)
{
    io_ready(source->loop, source->id, IO_POLL);
}

/* Calls source_ready after `ms`. Returns the timer's id, which `close` must cancel, or 0 if no
 * timer can be made. */
floop_id source_ready_after(struct source *source, double ms);

static inline bool source_is_delayed(const struct source *source, floop_id timer)
{
    return callback_find(source->loop, timer).record;
}

/* Moves the source's next task to IO_PENDING or IO_CLOSE, and keeps the loop alive for it. */
static inline void source_wind_up(const struct source *source, enum io_phase phase)
{
    io_wind_up(source->loop, source->id, phase);
}

/* Runs `fn` as a next-tick, unless the id has ended by then. Fails as floop_next_tick does. */
int source_next_tick(const struct source *source, source_fn *fn);

bool source_is_heard(const struct source *source, const char *type);

/* Dispatches an event unless the id has ended, and lets go of the caller's reference to `held`. */
static ALWAYS_INLINE void source_emit_held(const struct source *source, const char *type,
                                           floop_result held)
{
    if (source->id)
        target_dispatch(source->target, type, held);
    else
        result_release(held);
}

/* The same, but it takes `detail` as floop_dispatch_event does. */
static ALWAYS_INLINE void source_emit(const struct source *source, const char *type,
                                      floop_result detail)
{
    source_emit_held(source, type, result_hold(detail));
}

/* Between these two the owner's memory stays, even if the id ends. They nest. */
static inline void source_hold(struct source *source)
{
    source->holders++;
}

void source_let_go(struct source *source);

#endif
