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
    bool created : 1;  /* The program made it, and so may resolve it. */
    bool open : 1;     /* The program made it, and has not resolved it yet. */
    bool fleeting : 1; /* Awaiting it ends its loan: see floop_await. */
    bool run_until : 1;
    bool full : 1;           /* It is part of a struct full_promise. */
    bool held_by_lender : 1; /* It is held until floop_promise_release_lent. */
    bool held_by_add_on : 1; /* It is held until floop_resolve_held. */
    bool hopeless : 1;       /* Nothing can settle it now. */
    /* Only a full promise has the rest. */
    bool releasable : 1;  /* It has data, and no release function yet. */
    bool holding : 1;     /* It has a release function or a kept object to let go of. */
    bool data_in_use : 1; /* Its callback is running, so settling must not release the data. */
};

struct floop_promise {
    struct floop_counted counted; /* Its `dispose` is NULL once the promise has been freed. */
    /* It is NULL once the loop is destroyed. A promise that is pending then counts as rejected. */
    floop *loop;
    union {
        /* While the promise is pending. */
        struct {
            /* The reaction with which it waits on its source, or on the promise that it follows.
             * It is built in so that resolving never allocates. A rejection is blamed on its name.
             */
            struct reaction own;
            /* Those that wait on it. The first one's `previous` is the last. */
            struct reaction *reactions;
        };
        /* Once it has settled. Only a rejection sets the last two, and `blamed_origin`. */
        struct {
            floop_result result;
            const char *blamed_name;
            floop_promise *next_unhandled;
        };
    };
    uint32_t blamed_origin;
    uint16_t loan; /* the low bits of its index in the loans of the code that made it */
    struct promise_flags is;
};

/* A promise that stands for a callback of the program's or for an operation. Any other is bare. */
struct full_promise {
    floop_promise promise;
    void *data;
    floop_release_fn *release;
    struct floop_counted *kept; /* an object that is kept alive until the promise settles */
    floop_then_fn *fulfilled, *rejected;
    const char *rejected_name;
};

static inline struct full_promise *full_of(floop_promise *promise)
{
    return CONTAINER_OF(promise, struct full_promise, promise);
}

/* As object_is_gone, for a promise that the program has passed. One that is past its loan but
 * happens to be alive is only reported. */
bool promise_is_refused(const floop_promise *promise, const char *call);

static ALWAYS_INLINE bool promise_is_gone(const floop_promise *promise, const char *call)
{
    return checks_are_on() && promise && promise_is_refused(promise, call);
}

/* For the checked mode: warns if `outcome` points to a local of the function that has given it.
 * `fiber` is that function's, or NULL if it is not async. */
COLD void promise_look_at_outcome(const floop *loop, const floop_result *outcome,
                                  const struct fiber *fiber);

/* For the checked mode: the program knows an operation's outcome by the call that it has made. */
static inline void promise_claim_origin(const floop_promise *promise, floop_result outcome)
{
    if (checks_are_on() && outcome.type != FLOOP_PROMISE)
        ledger_refile(outcome.owner, OBJECT_RESULT, promise);
}

/* Each makes a pending promise, or fails naming `call`, which the loop has admitted. The first
 * gives the caller its one reference; the others give it to the running code's loans. Only the last
 * makes a full promise. */
floop_promise *promise_new_bare(floop *loop, const char *call);
floop_promise *promise_new_bare_lent(floop *loop, const char *call);
floop_promise *promise_new_lent(floop *loop, const char *call);

/* Makes a bare, lent promise that is fulfilled with `value`, which is no error and no promise. */
floop_promise *promise_fulfilled(floop *loop, const floop_result *value, const char *call);

/* Makes a lent, full promise that is rejected with the thread's last error. */
floop_promise *promise_refused(floop *loop, const char *call);

/* The same for a call that takes data, so that floop_promise_on_release works on it. */
floop_promise *promise_refused_with_data(floop *loop, void *data, const char *call);

static inline floop_promise *promise_retain(floop_promise *promise)
{
    promise->counted.references++;
    return promise;
}

void promise_release(floop_promise *promise);

/* True if it is pending, and all that waited for it has stopped, as the rest of a race does. */
static inline bool promise_has_lost(const floop_promise *promise)
{
    return promise->is.handled && !promise->is.settled && !promise->reactions;
}

/* The promise's index in `loans`, or SIZE_MAX if it was not lent to them when it was made. */
static inline size_t promise_find_loan(const floop_promise *promise, const struct loans *loans)
{
    for (size_t index = promise->loan; index < loans->count; index += (size_t)UINT16_MAX + 1) {
        if (loans->items[index] == &promise->counted)
            return index;
    }
    return SIZE_MAX;
}

/* Marks a promise that has just been lent, so that awaiting it ends its loan. The loan moves into a
 * gap that an earlier such promise has left, so that a loop of awaits stays flat in memory. */
static inline void promise_make_fleeting(floop_promise *promise)
{
    struct loans *loans = stack_loans(promise->loop);
    promise->is.fleeting = true;
    if (loans->count > 0 && loans->items[loans->count - 1] == &promise->counted)
        promise->loan = (uint16_t)loans_fill_gap(loans);
}

/* Gives a full promise the program's data, so that floop_promise_on_release works on it. */
static inline void promise_set_data(floop_promise *promise, void *data)
{
    full_of(promise)->data = data;
    promise->is.releasable = true;
}

/* Call this before setting `release` or `kept`, which mean nothing until then. */
static inline struct full_promise *promise_begin_holding(floop_promise *promise)
{
    struct full_promise *full = full_of(promise);
    if (!promise->is.holding) {
        full->release = NULL;
        full->kept = NULL;
        promise->is.holding = true;
    }
    return full;
}

/* Has a full promise hold `object` until it settles, unless it holds one already. */
static inline void promise_keep(floop_promise *promise, struct floop_counted *object)
{
    struct full_promise *full = promise_begin_holding(promise);
    if (full->kept)
        return;
    counted_retain(object);
    full->kept = object;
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

/* The same from the promise's own reaction, which holds `source`. This ends that reaction. */
void promise_conclude(floop_promise *promise, floop_promise *source, const floop_result *outcome);

/* The same with the outcome of `source`, whose blame a rejection keeps. */
void promise_pass_on(floop_promise *promise, floop_promise *source);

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
