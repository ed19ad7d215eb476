/* An abort signal's state, and what happens when it aborts. */
#ifndef WEBAPI_EVENTS_ABORT_H
#define WEBAPI_EVENTS_ABORT_H

#include <frameloop/abort.h>

#include "scheduler/seams/ids.h"
#include "webapi/web.h"

/* Something to do at the abort. Its owner holds the signal. It is unlinked before it runs. */
struct abort_step {
    struct list link;
    void (*run)(floop *loop, struct abort_step *step);
};

/* A signal from floop_signal_any holds each of its sources, which are never such signals. */
struct dependency {
    struct list link; /* in the source's `dependents` */
    floop_signal *source;
    floop_signal *dependent;
};

struct floop_signal {
    struct floop_counted counted;
    floop *loop; /* NULL once that is destroyed */
    struct list link;
    atomic_bool aborted;
    bool announced; /* its listeners have been called, or are being */
    bool is_dependent;
    size_t live_causes; /* the controller, timer or sources that can still abort it */
    floop_result reason;
    struct list steps;
    struct list listeners;
    struct list dependents;
    floop_signal *next_to_announce;
    floop_id timer;
    nanos timeout;
    /* By the priority that a task asks for. The default's follows the controller. */
    struct context contexts[FLOOP_PRIORITY_BACKGROUND + 1];
    size_t source_count;
    struct dependency sources[];
};

/* A signal with one reference and room for that many sources, or fails naming `call`. */
floop_signal *signal_new(floop *loop, size_t sources, const char *call);

static inline floop_signal *signal_retain(floop_signal *signal)
{
    counted_retain(&signal->counted);
    return signal;
}

static inline void signal_release(floop_signal *signal)
{
    counted_release(&signal->counted);
}

static inline bool signal_has_aborted(const floop_signal *signal)
{
    return atomic_load_explicit(&signal->aborted, memory_order_acquire);
}

/* The signal of the task that a context comes from, or NULL. */
static inline floop_signal *signal_of_context(const struct context *context)
{
    return context && context->owner ? CONTAINER_OF(context->owner, floop_signal, counted) : NULL;
}

/* The DOM's "signal abort". `reason` is an error. */
void signal_abort(floop_signal *signal, floop_result reason);

/* Its controller is gone, so its listeners end. */
void signal_lose_cause(floop_signal *signal);

/* Fails if `signal` is another loop's or has aborted. NULL passes. */
int signal_check(const floop *loop, const floop_signal *signal, const char *call);

/* Has the callback cancelled when `signal` aborts. False with no memory; no error is set. */
bool signal_bind(floop_signal *signal, struct callback callback);

void signals_orphan(floop *loop);

#endif
