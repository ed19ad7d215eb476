/* Making an id, having it wait for a time, a turn or a frame, and ending it. */
#ifndef SCHEDULER_SEAMS_IDS_H
#define SCHEDULER_SEAMS_IDS_H

#include <frameloop/frames.h>

#include "scheduler/base/nanos.h"
#include "scheduler/seams/calls.h"

/* A record's index among its loop's records. 0 is none. */
typedef uint32_t slot_number;

/* The record behind an id, with its slot. It is passed by value, and `record` is NULL for none. */
struct callback {
    struct record *record;
    slot_number slot;
};

/* Makes a live id that waits for nothing yet, or fails naming `call`. The caller has passed
 * guard_admit. */
struct callback callback_create(floop *loop, enum kind kind, const char *name, floop_fn *fn,
                                void *data, const char *call);

/* True if guard_admit and callback_create would both pass with nothing else to do. `loop` may be
 * NULL. The next call then stands for both. As it calls nothing, it need save no registers. */
bool callback_is_at_hand(const floop *loop);
struct callback callback_create_at_hand(floop *loop, enum kind kind, const char *name, floop_fn *fn,
                                        void *data);

/* Most records do without some fields, which are kept apart as their extras. This adds them, and
 * returns false with no memory. */
bool callback_extend(floop *loop, struct callback callback);

/* callback_create and callback_extend in one. */
struct callback callback_create_extended(floop *loop, enum kind kind, const char *name,
                                         floop_fn *fn, void *data, const char *call);

floop_id callback_id(const floop *loop, struct callback callback);
enum kind callback_kind(struct callback callback);
floop_fn *callback_function(struct callback callback);
void *callback_data(struct callback callback);

/* The record of an id that is known to be live. */
struct callback callback_at(const floop *loop, floop_id id);

/* The record of `id`, or none if the id is not live. */
struct callback callback_find(const floop *loop, floop_id id);

/* For the checked mode: warns of an id that cannot even be a stale one of this loop's. */
COLD void callback_check_id(const floop *loop, floop_id id, const char *call);

/* callback_find for a public call, which finds no doomed id. It checks the thread, and fails with
 * FLOOP_ESTALE. */
struct callback callback_require(floop *loop, floop_id id, const char *call);

/* A weak id does not keep the loop alive. */
void callback_set_weak(floop *loop, struct callback callback, bool weak);

/* Gives an id that has none its release function. Returns false with no memory. */
bool callback_set_release(floop *loop, struct callback callback, floop_release_fn *release);

/* Gives an extended id its owner. `ended` gets `self` as the id ends. */
void callback_set_owner(struct callback callback, floop_fn *ended, void *self);

/* Something else to do as an id ends, such as untying it from a signal. */
struct finalizer {
    struct finalizer *next;
    void (*run)(floop *loop, struct finalizer *finalizer);
    const bool *dooms; /* The id is doomed once this is true. It is NULL when newly added. */
};

/* The id must be extended. Its finalizers run before its owner is told, the newest first. */
void callback_add_finalizer(struct callback callback, struct finalizer *finalizer);

/* A doomed id has ended as far as the program can tell, and its callback never runs again. It is
 * still live, until whoever doomed it ends it. So any number can be doomed at once. */
bool callback_is_doomed(struct callback callback);

/* True for timers, posted tasks and listeners. Only those are checked before they run. */
bool callback_can_be_doomed(struct callback callback);

/* Calls `fn` now under the id's name, also inside another callback or inside itself. It does
 * nothing if the id is doomed. */
void callback_invoke(floop *loop, struct callback callback, floop_fn *fn, void *argument);

/* Ends the id now. Its data is released once its callback is not running. */
void callback_end(floop *loop, struct callback callback);

/* Ends the id unless it is making its only run, and returns whether it did. */
bool callback_cancel(floop *loop, struct callback callback);

/* Waiting for a time. */

/* Has a new timeout or task fall due `delay` from now. */
void deadlines_add(floop *loop, struct callback timer, nanos delay);

/* The same for a timeout that obeys the clamp. */
void deadlines_add_clamped(floop *loop, struct callback timer, nanos delay);

/* The same for an interval, which must be extended. */
void deadlines_add_interval(floop *loop, struct callback interval, nanos period);

/* Has a live timeout or interval fall due `delay` from now instead, or fails naming `call`. */
int restart_timer(floop *loop, struct callback timer, nanos delay, const char *call);

/* Waiting in the queue of posted tasks. */

/* The continuation of a task that has yielded goes before other tasks of its priority. */
enum task_rank {
    CONTINUATION,
    NEW_TASK
};

static inline int check_priority(floop_priority priority, const char *call)
{
    if (LIKELY((unsigned)priority <= FLOOP_PRIORITY_BACKGROUND))
        return 0;
    floop_fail(FLOOP_EINVAL, "%s: %d is not a floop_priority", call, (int)priority);
    return FLOOP_EINVAL;
}

/* The contexts of tasks that have no signal, by priority. */
extern const struct context plain_contexts[FLOOP_PRIORITY_BACKGROUND + 1];

/* Gives an extended task its context. A task that has a signal or a delay needs one. */
void tasks_set_context(struct callback task, const struct context *context);

void tasks_post(floop *loop, struct callback task, floop_priority priority, enum task_rank rank);

/* Moves an extended task to the queue for its context's priority, if it waits in another. It keeps
 * its age. */
void tasks_follow_context(floop *loop, struct callback task);

/* Calls `fn` now as a task that has this context, also inside another callback. */
void tasks_call_now(floop *loop, const char *name, const struct context *context, floop_fn *fn,
                    void *data);

/* Waiting for a frame or for idle time. These make their id, and fail as callback_create does. */

struct callback frame_request(floop *loop, const char *name, floop_frame_fn *fn, void *data,
                              const char *call);
struct callback idle_request(floop *loop, const char *name, floop_idle_fn *fn, double timeout_ms,
                             void *data, const char *call);

#endif
