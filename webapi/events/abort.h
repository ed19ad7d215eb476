/* An abort signal's state, and what happens when it aborts. */
#ifndef WEBAPI_EVENTS_ABORT_H
#define WEBAPI_EVENTS_ABORT_H

#include <frameloop/abort.h>

#include "scheduler/seams/ids.h"
#include "webapi/web.h"

/* Something to do when a signal aborts. The step's owner holds a reference to the signal. A step is
 * taken off its list before it runs. */
struct abort_step {
    struct list link;
    void (*run)(floop *loop, struct abort_step *step);
    uint64_t age;
    floop_id id; /* the id that it ends, if it is tied to one */
};

/* A signal keeps its steps in these lists, each in order of age. All but the first can wait. */
enum step_list {
    URGENT_STEPS,
    TASK_STEPS, /* They cancel posted tasks, which a change of priority must find. */
    OTHER_STEPS,
    STEP_LISTS
};

/* Ties a signal from floop_signal_any, the dependent, to one of its sources, which it holds. A
 * source may be a dependent itself. */
struct dependency {
    struct list link; /* in the source's `dependents` */
    floop_signal *source;
    floop_signal *dependent;
};

/* How a signal's priority changes, and who hears of it. */
struct priority_links {
    /* The controller's signal that sets this one's priority, which may be this one. It is NULL if
     * the priority is fixed. A leader and its followers do not hold each other. */
    floop_signal *leader;
    struct list link; /* in the leader's `followers` */
    struct list followers;
    struct list listeners;
    /* While a change is announced, the listeners that are still to be called lie between these two
     * marks. So a listener may add or cancel any other. */
    struct list cursor, end;
    bool is_changing;
};

struct floop_signal {
    struct floop_counted counted;
    floop *loop; /* It is NULL once the loop is destroyed. */
    struct list link;
    atomic_bool aborted;
    bool announced; /* Its listeners have been called, or are being called. */
    bool is_dependent;
    bool has_controller;
    bool has_doomed; /* The steps that can wait have been left to the sweep. */
    uint64_t age;
    size_t live_causes; /* how many controllers, timers or sources can still abort it */
    floop_result reason;
    struct list steps[STEP_LISTS];
    uint64_t next_step_age;
    struct list listeners;
    struct list dependents;
    floop_signal *next_in_line; /* the next to announce, or that has lost its last cause */
    struct list sweep_link;
    floop_id timer;
    nanos timeout;
    /* The contexts of tasks that have this signal, indexed by the priority that a task asks for.
     * The entry for FLOOP_PRIORITY_DEFAULT has the signal's own priority. */
    struct context contexts[FLOOP_PRIORITY_BACKGROUND + 1];
    struct priority_links priority;
    size_t source_count;
    struct dependency sources[];
};

/* Makes a signal with one reference and room for that many sources, or fails naming `call`. */
floop_signal *signal_new(floop *loop, enum object_kind kind, size_t sources, const char *call);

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

/* Aborts the signal and its dependents, as the DOM's "signal abort" steps do. `reason` must be an
 * error. */
void signal_abort(floop_signal *signal, floop_result reason);

/* Call this when the signal's controller is released. The signal can then never abort, so its
 * listeners are cancelled, and so are those of each dependent that has no other cause left. */
void signal_lose_cause(floop_signal *signal);

/* Fails if `signal` is another loop's. NULL passes. */
int signal_check_loop(const floop *loop, const floop_signal *signal, const char *call);

/* Fails if `signal` is another loop's or has aborted. NULL passes. */
int signal_check(const floop *loop, const floop_signal *signal, const char *call);

/* Has the callback cancelled when `signal` aborts. Returns false with no memory, and sets no
 * error. */
bool signal_bind(floop_signal *signal, struct callback callback);

/* Makes an id that waits in `listeners`, one of the signal's lists, and holds the signal. Returns 0
 * if it fails, naming `call`, which the loop has admitted. */
floop_id signal_add_listener(floop_signal *signal, struct list *listeners, const char *name,
                             floop_fn *fn, void *data, const char *call);

/* The listener at a link of such a list, or none if its id is ending. */
struct callback signal_listener_at(const floop *loop, struct list *link);

/* Empties such a list. The caller need not hold the signal. */
void signal_cancel_listeners(floop_signal *signal, struct list *listeners);

void signals_init(floop *loop);

/* For floop_destroy: cuts the signals that are still held loose from the loop. */
void signals_orphan(floop *loop);

#endif
