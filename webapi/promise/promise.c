#include "webapi/promise/promise.h"

#include "webapi/promise/promise_store.h"
#include "webapi/promise/unhandled.h"

_Static_assert(sizeof(floop_promise) <= 96, "docs/limits.md gives the size");

enum {
    COST_OF_BLOCK = 500
};

static const struct reaction_type *type_of(const struct reaction *reaction)
{
    return CONTAINER_OF(reaction->job.type, const struct reaction_type, job);
}

/* Abandons the first of the reactions that wait on a pending promise. */
static void abandon_reaction(floop_promise *promise, struct graveyard *graveyard)
{
    struct reaction *reaction = promise->reactions;
    promise->reactions = (struct reaction *)reaction->job.next;
    if (promise->reactions)
        promise->reactions->previous = reaction->previous;
    context_drop(reaction->job.context, graveyard);
    type_of(reaction)->abandon(reaction, graveyard);
}

void reaction_discard(floop *loop, struct job *job)
{
    (void)loop;
    struct reaction *reaction = CONTAINER_OF(job, struct reaction, job);
    struct graveyard graveyard = {0};
    counted_drop(&reaction->source->counted, &graveyard);
    type_of(reaction)->abandon(reaction, &graveyard);
    graveyard_empty(&graveyard);
}

/* Releases the program's data and the `kept` object, which a promise needs only until it
 * settles. */
static inline void let_go(floop_promise *promise, struct graveyard *graveyard)
{
    if (!promise->is.holding)
        return;
    struct full_promise *full = full_of(promise);
    floop_release_fn *release = full->release;
    counted_drop(full->kept, graveyard);
    promise->is.holding = false;
    if (promise->loop)
        guard_release(promise->loop, release, full->data);
    else if (release)
        release(full->data);
}

static void let_go_now(floop_promise *promise)
{
    struct graveyard graveyard = {0};
    let_go(promise, &graveyard);
    graveyard_empty(&graveyard);
}

void promise_abandon_own(struct reaction *own, struct graveyard *graveyard)
{
    floop_promise *promise = promise_of_own(&own->job);
    promise->is.hopeless = true;
    let_go(promise, graveyard);
    counted_drop(&promise->counted, graveyard);
}

/* Disposes of a pending promise's contents. Returns false if it will be called again for more. */
static NEVER_INLINE bool give_up(floop_promise *promise, struct graveyard *graveyard)
{
    size_t count = 0;
    for (const struct reaction *each = promise->reactions; each && count <= MOST_DROPPED_AT_ONCE;
         each = (const struct reaction *)each->job.next)
        count++;
    const size_t left = graveyard_begin_batch(graveyard, &promise->counted, count);
    /* A release function may take other reactions back. */
    for (; count > left && promise->reactions; count--)
        abandon_reaction(promise, graveyard);
    if (left == 0)
        let_go(promise, graveyard);
    return left == 0;
}

static void dispose_promise(struct floop_counted *counted, struct graveyard *graveyard)
{
    floop_promise *promise = CONTAINER_OF(counted, floop_promise, counted);
    if (LIKELY(promise->is.settled))
        counted_drop(promise->result.owner, graveyard);
    else if (!give_up(promise, graveyard))
        return;
    if (UNLIKELY(!promise->loop)) {
        promise_store_give_orphan(promise);
        return;
    }
    graveyard->loop = promise->loop;
    if (promise_store_give(promise))
        graveyard->cost += COST_OF_BLOCK;
}

static NEVER_INLINE void release_last(floop_promise *promise)
{
    counted_release(&promise->counted);
}

INLINE_ACROSS_FILES void promise_release(floop_promise *promise)
{
    if (promise->counted.references > 1)
        promise->counted.references--;
    else if (LIKELY(promise->is.settled && !promise->result.owner && promise->loop))
        promise_store_give(promise); /* It holds nothing, so no graveyard is needed. */
    else
        release_last(promise);
}

static ALWAYS_INLINE floop_promise *make_promise(floop *loop, enum promise_form form, bool is_lent,
                                                 const char *call)
{
    struct loans *borrower = stack_loans(loop);
    floop_promise *promise = promise_store_take(loop, form, is_lent ? borrower : NULL, call);
    if (UNLIKELY(!promise))
        return NULL;
    /* The fields are set one by one, since zeroing the whole struct would cost as much as the rest
     * of a `then`. */
    promise->counted = (struct floop_counted){.references = 1, .dispose = dispose_promise};
    promise->loop = loop;
    promise->reactions = NULL;
    promise->own.job.name = NULL;
    promise->own.job.origin = 0;
    promise->loan = (uint16_t)borrower->count;
    promise->is = (struct promise_flags){.full = form == FULL};
    if (is_lent)
        loans_add(borrower, &promise->counted);
    return promise;
}

INLINE_ACROSS_FILES floop_promise *promise_new_bare(floop *loop, const char *call)
{
    return make_promise(loop, BARE, false, call);
}

INLINE_ACROSS_FILES floop_promise *promise_new_bare_lent(floop *loop, const char *call)
{
    return make_promise(loop, BARE, true, call);
}

INLINE_ACROSS_FILES floop_promise *promise_new_lent(floop *loop, const char *call)
{
    return make_promise(loop, FULL, true, call);
}

INLINE_ACROSS_FILES floop_promise *promise_fulfilled(floop *loop, const floop_result *value,
                                                     const char *call)
{
    floop_promise *promise = promise_new_bare_lent(loop, call);
    if (UNLIKELY(!promise))
        return NULL;
    promise->result = *value;
    promise->is = (struct promise_flags){.settled = true};
    counted_retain(value->owner);
    return promise;
}

floop_promise *promise_refused(floop *loop, const char *call)
{
    const floop_result error = result_last_error();
    floop_promise *promise = promise_new_lent(loop, call);
    if (promise)
        promise_resolve(promise, error);
    return promise;
}

floop_promise *promise_refused_with_data(floop *loop, void *data, const char *call)
{
    floop_promise *promise = promise_refused(loop, call);
    if (promise)
        promise_set_data(promise, data);
    return promise;
}

static ALWAYS_INLINE void queue_reaction(floop_promise *promise, struct reaction *reaction)
{
    if (UNLIKELY(promise->result.error) && type_of(reaction)->name_of_rejection)
        reaction->job.name = type_of(reaction)->name_of_rejection(reaction);
    reaction->source = promise_retain(promise);
    microtasks_push(promise->loop, &reaction->job);
}

INLINE_ACROSS_FILES void promise_subscribe(floop_promise *promise, struct reaction *reaction)
{
    promise->is.handled = true;
    if (promise->is.settled) {
        queue_reaction(promise, reaction);
        return;
    }
    struct reaction *first = promise->reactions;
    reaction->job.next = NULL;
    if (first) {
        reaction->previous = first->previous;
        first->previous->job.next = &reaction->job;
        first->previous = reaction;
    } else {
        promise->reactions = reaction->previous = reaction;
    }
}

void promise_unsubscribe(floop_promise *promise, struct reaction *reaction)
{
    struct reaction *first = promise->reactions;
    struct reaction *next = (struct reaction *)reaction->job.next;
    (next ? next : first)->previous = reaction->previous;
    if (reaction == first)
        promise->reactions = next;
    else
        reaction->previous->job.next = reaction->job.next;
    context_release(reaction->job.context);
}

static ALWAYS_INLINE void queue_reactions(floop_promise *promise, struct reaction *reaction)
{
    while (reaction) {
        struct reaction *next = (struct reaction *)reaction->job.next;
        queue_reaction(promise, reaction);
        reaction = next;
    }
}

static NEVER_INLINE void store_rejection(floop_promise *promise, const floop_result *reason)
{
    struct caller blamed = {.name = promise->own.job.name, .origin = promise->own.job.origin};
    if (!blamed.name)
        blamed = stack_caller(promise->loop);
    promise->result = result_hold(*reason);
    promise->blamed_name = blamed.name;
    promise->blamed_origin = blamed.origin;
    /* An abort is never reported as unhandled, since the program has asked for that outcome. */
    if (!promise->is.handled && promise->result.error != FLOOP_EABORTED)
        unhandled_watch(promise);
}

void promise_end_using_data(floop_promise *promise)
{
    promise->is.data_in_use = false;
    if (promise->is.settled || !promise->loop)
        let_go_now(promise);
}

/* The outcome takes the place of the promise's own reaction, which must be out of use. */
static ALWAYS_INLINE void settle(floop_promise *promise, const floop_result *result)
{
    struct reaction *reactions = promise->reactions;
    if (UNLIKELY(result->error)) {
        store_rejection(promise, result);
    } else {
        promise->result = *result;
        counted_retain(result->owner);
    }
    promise->is.settled = true;
    queue_reactions(promise, reactions);
    if (UNLIKELY(promise->is.run_until))
        run_end_soon(promise->loop);
    if (UNLIKELY(promise->is.holding) && !promise->is.data_in_use)
        let_go_now(promise);
}

static void refuse_to_follow(floop_promise *promise, const char *message)
{
    const floop_result error = result_static_error(FLOOP_EINVAL, message);
    settle(promise, &error);
}

static void take_outcome(floop *loop, struct job *job)
{
    (void)loop;
    floop_promise *promise = promise_of_own(job);
    promise_pass_on(promise, promise->own.source);
}

/* This is ECMAScript's NewPromiseResolveThenableJob: following a promise begins one microtask after
 * the resolve. */
static void begin_following(floop *loop, struct job *job)
{
    static const struct reaction_type type = {
        {KIND_REACTION, take_outcome, reaction_discard}, promise_abandon_own, NULL};
    floop_promise *promise = promise_of_own(job);
    floop_promise *followed = promise->own.source;
    job_init(loop, job, &type.job, job->name);
    promise_subscribe(followed, &promise->own);
    promise_release(followed);
}

static NEVER_INLINE void follow(floop_promise *promise, floop_promise *followed)
{
    static const struct reaction_type type = {
        {KIND_REACTION, begin_following, reaction_discard}, promise_abandon_own, NULL};
    if (followed == promise) {
        refuse_to_follow(promise, "a promise cannot follow itself");
    } else if (followed->loop != promise->loop) {
        refuse_to_follow(promise, "a promise cannot follow one of another loop");
    } else {
        job_init(promise->loop, &promise_retain(promise)->own.job, &type.job, "(follow)");
        promise->own.source = promise_retain(followed);
        microtasks_push(promise->loop, &promise->own.job);
    }
}

static COLD void reject_as_gone(floop_promise *promise)
{
    const floop_result error = result_last_error();
    if (!promise->is.settled && promise->loop)
        settle(promise, &error);
}

COLD bool promise_is_refused(const floop_promise *promise, const char *call)
{
    if (ledger_refuses(promise, OBJECT_PROMISE, call))
        return true;
    if (promise->counted.programs_own == 0 && !promise->is.held_by_lender &&
        !promise->is.held_by_add_on)
        ledger_check_loan(promise, call);
    return false;
}

void promise_look_at_outcome(const floop *loop, const floop_result *outcome,
                             const struct fiber *fiber)
{
    if (outcome->type == FLOOP_POINTER &&
        (fiber ? fiber_holds(fiber, outcome->pointer) : is_callbacks_local(loop, outcome->pointer)))
        report_warning("the result points to a local variable, which will be gone by the time "
                       "that it is read; use floop_pointer_new");
}

static COLD bool is_outcome_refused(const floop_promise *promise, const floop_result *outcome)
{
    if (promise->loop)
        promise_look_at_outcome(promise->loop, outcome, NULL);
    return result_is_gone(*outcome, "return");
}

INLINE_ACROSS_FILES void promise_resolve_from(floop_promise *promise, const floop_result *result)
{
    if (checks_are_on() && is_outcome_refused(promise, result))
        reject_as_gone(promise);
    else if (UNLIKELY(promise->is.settled || !promise->loop))
        discard_as_hook(promise->loop, *result);
    else if (UNLIKELY(result->type == FLOOP_PROMISE && !result->error))
        follow(promise, result->promise);
    else
        settle(promise, result);
}

INLINE_ACROSS_FILES void promise_conclude(floop_promise *promise, floop_promise *source,
                                          const floop_result *outcome)
{
    microtasks_note_job_done(promise->loop);
    promise_resolve_from(promise, outcome);
    promise_release(source);
    promise_release(promise);
}

void promise_pass_on(floop_promise *promise, floop_promise *source)
{
    if (source->result.error) {
        promise->own.job.name = source->blamed_name;
        promise->own.job.origin = source->blamed_origin;
    }
    promise_conclude(promise, source, &source->result);
}

static void break_promise(void *object)
{
    floop_promise *promise = object;
    if (!promise->counted.dispose)
        return;
    struct graveyard graveyard = {0};
    promise_retain(promise)->loop = NULL;
    if (!promise->is.settled) {
        while (promise->reactions)
            abandon_reaction(promise, &graveyard);
        let_go(promise, &graveyard);
    }
    /* An exception or longjmp has left the floop_run_until that holds it. */
    if (promise->is.run_until)
        counted_drop(&promise->counted, &graveyard);
    counted_drop(&promise->counted, &graveyard);
    graveyard_empty(&graveyard);
}

void promises_break(floop *loop)
{
    promise_store_free(loop, break_promise);
}
