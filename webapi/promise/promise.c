#include "webapi/promise/promise.h"

static const struct reaction_type *type_of(const struct reaction *reaction)
{
    return CONTAINER_OF(reaction->job.type, const struct reaction_type, job);
}

static void abandon_reactions(struct reaction *reaction, struct graveyard *graveyard)
{
    while (reaction) {
        struct reaction *next = (struct reaction *)reaction->job.next;
        context_drop(reaction->job.context, graveyard);
        type_of(reaction)->abandon(reaction, graveyard);
        reaction = next;
    }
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
    floop_release_fn *release = promise->release;
    counted_drop(promise->kept, graveyard);
    promise->kept = NULL;
    promise->release = NULL;
    if (promise->loop)
        guard_release(promise->loop, release, promise->data);
    else if (release)
        release(promise->data);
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

static void dispose_promise(struct floop_counted *counted, struct graveyard *graveyard)
{
    floop_promise *promise = CONTAINER_OF(counted, floop_promise, counted);
    if (promise->is.settled) {
        counted_drop(promise->result.owner, graveyard);
    } else {
        abandon_reactions(promise->pending.first, graveyard);
        let_go(promise, graveyard);
    }
    if (!promise->loop) {
        arena_give_orphan(promise);
        return;
    }
    struct web_loop *web = web_of(promise->loop);
    graveyard->loop = promise->loop;
    list_remove(&promise->link);
    web->promise_count--;
    arena_give(&web->promise_arena, promise);
}

INLINE_ACROSS_FILES floop_promise *promise_new(floop *loop, const char *call)
{
    struct web_loop *web = web_of(loop);
    if (UNLIKELY(web->promise_count >= limit_of(loop, FLOOP_LIMIT_PROMISES))) {
        fail_limit(loop, FLOOP_LIMIT_PROMISES, call);
        return NULL;
    }
    floop_promise *promise = arena_take(&web->promise_arena);
    if (UNLIKELY(!promise)) {
        fail_no_memory(call);
        return NULL;
    }
    /* The fields are set one by one, since zeroing the whole struct would cost as much as the rest
     * of a `then`. */
    promise->counted = (struct floop_counted){.references = 1, .dispose = dispose_promise};
    promise->loop = loop;
    promise->pending.first = NULL;
    promise->own.job.name = NULL;
    promise->own.job.origin = 0;
    promise->release = NULL;
    promise->kept = NULL;
    promise->loan = 0;
    promise->is = (struct promise_flags){0};
    list_append(&web->promises, &promise->link);
    web->promise_count++;
    return promise;
}

floop_promise *promise_new_lent(floop *loop, const char *call)
{
    struct loans *loans = stack_loans(loop);
    if (UNLIKELY(!loans_reserve(loans))) {
        fail_no_memory(call);
        return NULL;
    }
    floop_promise *promise = promise_new(loop, call);
    if (UNLIKELY(!promise))
        return NULL;
    promise->loan = (uint32_t)loans->count;
    loans_add(loans, &promise->counted);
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

static void queue_reaction(floop_promise *promise, struct reaction *reaction)
{
    if (UNLIKELY(promise->result.error) && type_of(reaction)->name_of_rejection)
        reaction->job.name = type_of(reaction)->name_of_rejection(reaction);
    reaction->source = promise_retain(promise);
    microtasks_push(promise->loop, &reaction->job);
}

void promise_subscribe(floop_promise *promise, struct reaction *reaction)
{
    promise->is.handled = true;
    if (promise->is.settled) {
        queue_reaction(promise, reaction);
        return;
    }
    reaction->job.next = NULL;
    reaction->previous = promise->pending.first ? promise->pending.last : NULL;
    if (reaction->previous)
        reaction->previous->job.next = &reaction->job;
    else
        promise->pending.first = reaction;
    promise->pending.last = reaction;
}

void promise_unsubscribe(floop_promise *promise, struct reaction *reaction)
{
    struct reaction *next = (struct reaction *)reaction->job.next;
    if (reaction->previous)
        reaction->previous->job.next = reaction->job.next;
    else
        promise->pending.first = next;
    if (next)
        next->previous = reaction->previous;
    else
        promise->pending.last = reaction->previous;
    context_release(reaction->job.context);
}

static void forget_rejection(floop *loop, struct job *job)
{
    (void)loop;
    promise_release(promise_of_own(job));
}

static void report_if_unhandled(floop *loop, struct job *job)
{
    floop_promise *promise = promise_of_own(job);
    if (!promise->is.handled)
        report_unhandled_rejection(loop, job, promise->result.error, promise->result.message,
                                   &promise->result);
    promise_release(promise);
}

static void note_rejection(floop_promise *promise)
{
    static const struct job_type type = {KIND_REACTION, report_if_unhandled, forget_rejection};
    floop *loop = promise->loop;
    struct job *job = &promise->own.job;
    if (!job->name) {
        const struct caller caller = stack_caller(loop);
        job->name = caller.name;
        job->origin = caller.origin;
    }
    /* An abort is never reported as unhandled, since the program has asked for that outcome. */
    if (promise->is.handled || promise->result.error == FLOOP_EABORTED)
        return;
    job->type = &type;
    job->context = NULL;
    promise_retain(promise);
    microtasks_push_afterwards(loop, job);
}

static NEVER_INLINE void announce(floop_promise *promise, struct reaction *reaction)
{
    if (UNLIKELY(promise->result.error))
        promise->result = result_hold(promise->result);
    else
        counted_retain(promise->result.owner);
    while (reaction) {
        struct reaction *next = (struct reaction *)reaction->job.next;
        queue_reaction(promise, reaction);
        reaction = next;
    }
    if (UNLIKELY(promise->result.error))
        note_rejection(promise);
    if (UNLIKELY(promise->is.run_until))
        run_end_soon(promise->loop);
    if (UNLIKELY(promise->release || promise->kept) && !promise->is.data_in_use)
        let_go_now(promise);
}

void promise_end_using_data(floop_promise *promise)
{
    promise->is.data_in_use = false;
    if (promise->is.settled)
        let_go_now(promise);
}

static ALWAYS_INLINE void settle(floop_promise *promise, const floop_result *result)
{
    struct reaction *reaction = promise->pending.first;
    promise->result = *result;
    promise->is.settled = true;
    /* There is one test here for each thing that `announce` does, so that a plain value that
     * nothing waits for costs no call. */
    if (reaction || result->error || result->owner || promise->is.run_until || promise->release ||
        promise->kept)
        announce(promise, reaction);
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
    floop_promise *followed = promise->own.source;
    if (followed->result.error) {
        job->name = followed->own.job.name;
        job->origin = followed->own.job.origin;
    }
    settle(promise, &followed->result);
    promise_release(followed);
    promise_release(promise);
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

void promise_resolve_from(floop_promise *promise, const floop_result *result)
{
    if (UNLIKELY(promise->is.settled))
        discard_as_hook(promise->loop, *result);
    else if (UNLIKELY(result->type == FLOOP_PROMISE && !result->error))
        follow(promise, result->promise);
    else
        settle(promise, result);
}

void promises_break(floop *loop)
{
    struct web_loop *web = web_of(loop);
    arena_free(&web->promise_arena);
    for (struct list *link; (link = list_pop(&web->promises));) {
        floop_promise *promise = promise_retain(CONTAINER_OF(link, floop_promise, link));
        struct graveyard graveyard = {0};
        promise->loop = NULL;
        if (!promise->is.settled) {
            struct reaction *reactions = promise->pending.first;
            promise->result = result_static_error(FLOOP_ECANCELED, "the loop has been destroyed");
            promise->is.settled = true;
            abandon_reactions(reactions, &graveyard);
            let_go(promise, &graveyard);
        }
        /* An exception or longjmp has left the floop_run_until that holds it. */
        if (promise->is.run_until)
            counted_drop(&promise->counted, &graveyard);
        counted_drop(&promise->counted, &graveyard);
        graveyard_empty(&graveyard);
    }
}
