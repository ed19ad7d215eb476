/* A whole loop: the scheduler's, and what the web APIs keep beside it. */
#ifndef WEBAPI_WEB_H
#define WEBAPI_WEB_H

#include <frameloop/result.h>

#include "scheduler/core/guard.h"
#include "webapi/promise/fiber.h"

/* Promises, signals and targets may outlive the loop, so it lists them to cut them loose. */
struct web_loop {
    floop loop;
    struct list promises;
    size_t promise_count;
    struct arena promise_arena;
    struct list signals;
    struct free_list free_bindings;
    struct free_list free_waits;
    struct list targets;
    struct list async_calls;
    size_t async_count;
    struct async_call *running_async;
    struct free_list free_async_calls;
    struct fiber_pool fibers;
};

static inline struct web_loop *web_of(floop *loop)
{
    return CONTAINER_OF(loop, struct web_loop, loop);
}

/* guard_thread for the loop of a promise, signal or target, which is NULL once it is destroyed. */
static inline int guard_owner(const floop *loop, const char *call)
{
    if (LIKELY(loop))
        return guard_thread(loop, call);
    floop_fail(FLOOP_ECANCELED, "%s: the loop has been destroyed", call);
    return FLOOP_ECANCELED;
}

/* The same for guard_admit. */
static inline int guard_owner_admits(floop *loop, const char *call)
{
    return LIKELY(loop) ? guard_admit(loop, call) : guard_owner(loop, call);
}

/* For a call that settles or cancels, which is allowed during destroy but must wake a host. */
static inline int guard_owner_settles(floop *loop, const char *call)
{
    const int error = guard_owner(loop, call);
    return error || loop->guard.closing ? error : guard_admit(loop, call);
}

/* counted_release for a value that may end in one of the program's release functions. */
static inline void release_as_hook(floop *loop, struct floop_counted *owner)
{
    struct graveyard graveyard = {.hooks = loop ? &loop->guard.hooks : NULL};
    counted_drop(owner, &graveyard);
    graveyard_empty(&graveyard);
}

/* The same for result_discard. */
static inline void discard_as_hook(floop *loop, floop_result result)
{
    if (result.owner && result.owner->references == 0)
        release_as_hook(loop, result.owner);
}

#endif
