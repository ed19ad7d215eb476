/* What the web APIs keep for each loop, and the checks on an object that may have outlived its
 * loop. */
#ifndef WEBAPI_WEB_H
#define WEBAPI_WEB_H

#include <frameloop/result.h>

#include "scheduler/base/arena.h"
#include "scheduler/base/free_list.h"
#include "scheduler/platform/fiber.h"
#include "scheduler/seams/calls.h"
#include "scheduler/seams/chores.h"
#include "scheduler/seams/cleanups.h"
#include "scheduler/seams/jobs.h"
#include "scheduler/seams/lifetime.h"
#include "webapi/promise/result.h"

/* The rejected promises that are to be reported, unless they are handled first. */
struct unhandled {
    floop_promise *first, *last;
    struct job job;
};

/* The web APIs' state, which lives in the loop's annex. Promises, signals, targets and time
 * lines may outlive the loop, so they are listed here for floop_destroy to cut loose. */
struct web_loop {
    size_t promise_count;
    struct arena bare_promises, full_promises;
    struct list checked_promises;
    struct unhandled unhandled;
    struct list watched_waits;
    struct list signals;
    uint64_t next_signal_age;
    struct list signals_to_sweep;
    struct chore sweep;
    bool is_sweeping;
    struct arena bindings;
    struct arena waits;
    struct list targets;
    struct list timelines;
    struct list async_calls;
    size_t async_count;
    struct free_list free_async_calls;
    struct free_list free_unwindables;
    struct fiber_pool fibers;
};

static inline struct web_loop *web_of(floop *loop)
{
    return loop_annex(loop);
}

/* As guard_thread, for the loop of a promise, signal or target. That is NULL once the loop is
 * destroyed, and this then fails with FLOOP_ECANCELED. */
static inline int guard_owner(const floop *loop, const char *call)
{
    if (LIKELY(loop))
        return guard_thread(loop, call);
    floop_fail(FLOOP_ECANCELED, "%s: the loop has been destroyed", call);
    return FLOOP_ECANCELED;
}

/* As guard_admit, for a loop that may have been destroyed. */
static inline int guard_owner_admits(floop *loop, const char *call)
{
    return LIKELY(loop) ? guard_admit(loop, call) : guard_owner(loop, call);
}

/* As guard_settle, for a loop that may have been destroyed. */
static inline int guard_owner_settles(floop *loop, const char *call)
{
    return LIKELY(loop) ? guard_settle(loop, call) : guard_owner(loop, call);
}

/* As counted_release, but any release function of the program's that this calls runs as a hook of
 * `loop`, and so cannot run or destroy it. */
static inline void release_as_hook(floop *loop, struct floop_counted *owner)
{
    struct graveyard graveyard = {.loop = loop};
    counted_drop(owner, &graveyard);
    graveyard_empty(&graveyard);
}

/* As result_discard, but a release function runs as a hook of `loop`. */
static inline void discard_as_hook(floop *loop, floop_result result)
{
    if (result_is_unclaimed(result))
        release_as_hook(loop, result.owner);
}

#endif
