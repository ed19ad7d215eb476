/* A promise's state, and the reactions that wait on it. */
#ifndef WEBAPI_PROMISE_PROMISE_H
#define WEBAPI_PROMISE_PROMISE_H

#include <frameloop/promise.h>

#include "scheduler/seams/jobs.h"
#include "webapi/promise/result.h"
#include "webapi/web.h"

/* A job that is queued once a promise has settled. It lives in the memory of whatever waits. */
struct reaction {
    struct job job;
    union {
        struct reaction *previous; /* while it waits; `job.next` is the next */
        floop_promise *source;     /* once queued; retained, for `run` to release */
    };
};

struct reaction_type {
    struct job_type job; /* its `discard` is reaction_discard */
    /* It will never run. */
    void (*abandon)(struct reaction *reaction, struct graveyard *graveyard);
    /* Optional: the name under which it runs if the promise was rejected. */
    const char *(*name_of_rejection)(struct reaction *reaction);
};

struct promise_flags {
    bool settled : 1;
    bool handled : 1;
    bool created : 1;    /* from floop_promise_create */
    bool open : 1;       /* that, and not yet resolved */
    bool releasable : 1; /* it has data, and no release function yet */
    bool hopeless : 1;   /* nothing can settle it now */
    bool fleeting : 1;   /* awaiting it ends its loan: see floop_await */
    bool run_until : 1;
    bool held_by_lender : 1; /* see floop_promise_create_lent */
};

struct floop_promise {
    struct floop_counted counted;
    floop *loop; /* NULL once that is destroyed */
    struct list link;
    union {
        floop_result result; /* once settled */
        struct {
            struct reaction *first, *last;
            floop_then_fn *fulfilled, *rejected;
            const char *rejected_name;
        } pending;
    };
    /* How it waits on its source or on the promise that it follows, so that resolving never
     * allocates. Its name is the one that an unhandled rejection is blamed on. */
    struct reaction own;
    void *data;
    floop_release_fn *release;
    struct floop_counted *kept; /* until it settles */
    uint32_t loan;              /* its index in the loans of the code that made it */
    struct promise_flags is;
};

/* Each makes a pending promise, or fails naming `call`, which the loop has admitted. The first
 * gives the caller its one reference; the second gives it to the running code's loans. */
floop_promise *promise_new(floop *loop, const char *call);
floop_promise *promise_new_lent(floop *loop, const char *call);

/* A lent promise that is rejected with the thread's last error. */
floop_promise *promise_refused(floop *loop, const char *call);

/* The same for a call that takes data, so that floop_promise_on_release works on it. */
floop_promise *promise_refused_with_data(floop *loop, void *data, const char *call);

static inline floop_promise *promise_retain(floop_promise *promise)
{
    promise->counted.references++;
    return promise;
}

static inline void promise_release(floop_promise *promise)
{
    counted_release(&promise->counted);
}

/* For a promise that has just been lent: awaiting it will end its loan. */
static inline void promise_make_fleeting(floop_promise *promise)
{
    struct loans *loans = stack_loans(promise->loop);
    promise->is.fleeting = true;
    if (promise->loan == loans->count - 1)
        promise->loan = (uint32_t)loans_fill_gap(loans);
}

/* Lets floop_promise_on_release work on it. */
static inline void promise_set_data(floop_promise *promise, void *data)
{
    promise->data = data;
    promise->is.releasable = true;
}

/* Settles it with a value or an error, or follows the result's promise. If it has settled, as all
 * have after destroy, the result is discarded. The caller holds a reference. */
void promise_resolve_from(floop_promise *promise, const floop_result *result);

static ALWAYS_INLINE void promise_resolve(floop_promise *promise, floop_result result)
{
    promise_resolve_from(promise, &result);
}

/* Queues the reaction once `promise` has settled. Its job has been initialised. */
void promise_subscribe(floop_promise *promise, struct reaction *reaction);

/* Takes back a reaction from a promise that has not settled. */
void promise_unsubscribe(floop_promise *promise, struct reaction *reaction);

void reaction_discard(floop *loop, struct job *job);

/* The `abandon` of a promise's own reaction, which holds a reference to the promise. */
void promise_abandon_own(struct reaction *own, struct graveyard *graveyard);

static inline floop_promise *promise_of_own(struct job *job)
{
    return CONTAINER_OF(job, floop_promise, own.job);
}

/* Rejects the pending ones with no reaction, and cuts all loose from the loop. */
void promises_break(floop *loop);

#endif
