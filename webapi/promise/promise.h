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
        /* While the reaction waits, this and `job.next` link it into the promise's list. */
        struct reaction *previous;
        /* Once the reaction is queued, this holds the settled promise, for `run` to release. */
        floop_promise *source;
    };
};

struct reaction_type {
    struct job_type job; /* Its `discard` must be reaction_discard. */
    /* Called in place of `run` if the reaction will never run. */
    void (*abandon)(struct reaction *reaction, struct graveyard *graveyard);
    /* Returns the name under which the reaction runs after a rejection. This may be NULL. */
    const char *(*name_of_rejection)(struct reaction *reaction);
};

struct promise_flags {
    bool settled : 1;
    bool handled : 1;
    bool created : 1;    /* The program made it, and so may resolve it. */
    bool open : 1;       /* The program made it, and has not resolved it yet. */
    bool releasable : 1; /* It has data, and no release function yet. */
    bool hopeless : 1;   /* Nothing can settle it now. */
    bool fleeting : 1;   /* Awaiting it ends its loan: see floop_await. */
    bool run_until : 1;
    bool held_by_lender : 1; /* It is held until floop_promise_release_lent. */
    bool data_in_use : 1;    /* Its callback is running, so settling must not release the data. */
};

struct floop_promise {
    struct floop_counted counted;
    floop *loop; /* It is NULL once the loop is destroyed. */
    struct list link;
    union {
        floop_result result; /* the outcome, once the promise has settled */
        struct {
            struct reaction *first, *last;
            floop_then_fn *fulfilled, *rejected;
            const char *rejected_name;
        } pending;
    };
    /* The reaction with which this promise waits on its source, or on the promise that it follows.
     * It is built in so that resolving never allocates. An unhandled rejection is blamed on its
     * name. */
    struct reaction own;
    void *data;
    floop_release_fn *release;
    struct floop_counted *kept; /* an object that is kept alive until the promise settles */
    uint32_t loan;              /* its index in the loans of the code that made it */
    struct promise_flags is;
};

/* Each makes a pending promise, or fails naming `call`, which the loop has admitted. The first
 * gives the caller its one reference; the second gives it to the running code's loans. */
floop_promise *promise_new(floop *loop, const char *call);
floop_promise *promise_new_lent(floop *loop, const char *call);

/* Makes a lent promise that is rejected with the thread's last error. */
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

/* Marks a promise that has just been lent, so that awaiting it ends its loan. The loan moves into a
 * gap that an earlier such promise has left, so that a loop of awaits stays flat in memory. */
static inline void promise_make_fleeting(floop_promise *promise)
{
    struct loans *loans = stack_loans(promise->loop);
    promise->is.fleeting = true;
    if (promise->loan == loans->count - 1)
        promise->loan = (uint32_t)loans_fill_gap(loans);
}

/* Gives the promise the program's data, so that floop_promise_on_release works on it. */
static inline void promise_set_data(floop_promise *promise, void *data)
{
    promise->data = data;
    promise->is.releasable = true;
}

/* Between these two, the promise's callback runs. If something else settles the promise meanwhile,
 * its data is released only by the second. The caller must hold a reference to the promise. */
static inline void promise_begin_using_data(floop_promise *promise)
{
    promise->is.data_in_use = true;
}

void promise_end_using_data(floop_promise *promise);

/* Settles the promise with a value or an error, or has it follow the result's promise. If it has
 * settled already, as all have after floop_destroy, the result is discarded. The caller must hold a
 * reference to the promise. */
void promise_resolve_from(floop_promise *promise, const floop_result *result);

static ALWAYS_INLINE void promise_resolve(floop_promise *promise, floop_result result)
{
    promise_resolve_from(promise, &result);
}

/* Queues the reaction once `promise` has settled. The caller has called job_init on its job. */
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

/* For floop_destroy: cuts every promise loose from the loop. A pending one is rejected with
 * FLOOP_ECANCELED, and its reactions are abandoned without running. */
void promises_break(floop *loop);

#endif
