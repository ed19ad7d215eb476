/* floop_then, floop_catch and floop_finally. Each makes a derived promise, whose own reaction waits
 * on the source promise. */
#include "webapi/promise/promise.h"

static const char pass_through[] = "(pass through)";

/* Resolves `derived` with a handler's outcome. If that is a promise, the source is kept until
 * `derived` settles, since floop_then_fn guarantees that its `result` lasts so long. */
static ALWAYS_INLINE void conclude(floop_promise *derived, floop_promise *source,
                                   const floop_result *outcome)
{
    if (UNLIKELY(outcome->type == FLOOP_PROMISE))
        promise_keep(derived, &source->counted);
    promise_conclude(derived, source, outcome);
}

static void run_then(floop *loop, struct job *job)
{
    floop_promise *derived = promise_of_own(job);
    floop_promise *source = derived->own.source;
    const struct full_promise *full = full_of(derived);
    floop_then_fn *fn = source->result.error ? full->rejected : full->fulfilled;
    if (fn) {
        const floop_result outcome = fn(loop, source->result, full->data);
        conclude(derived, source, &outcome);
    } else {
        promise_pass_on(derived, source);
    }
}

static const char *name_of_rejection(struct reaction *reaction)
{
    return full_of(promise_of_own(&reaction->job))->rejected_name;
}

static const struct reaction_type then_type = {
    {KIND_REACTION, run_then, reaction_discard}, promise_abandon_own, name_of_rejection};

static const char *name_handler(const char *name, floop_then_fn *fn)
{
    return fn ? name_or_default(name) : pass_through;
}

/* Makes `derived` wait on `source`. The waiting reaction holds a reference to `derived`. */
static ALWAYS_INLINE void derive(floop_promise *derived, floop_promise *source,
                                 const struct reaction_type *type, const char *name, void *data)
{
    promise_set_data(derived, data);
    job_init(derived->loop, &promise_retain(derived)->own.job, &type->job, name);
    promise_subscribe(source, &derived->own);
}

static COLD bool check_arguments(const floop_promise *source, const void *data, const char *call)
{
    if (promise_is_refused(source, call))
        return true;
    if (source->loop && guard_thread(source->loop, call) == 0)
        checks_look_at_data(source->loop, data, call);
    return false;
}

static ALWAYS_INLINE bool is_refused(const floop_promise *source, const void *data,
                                     const char *call)
{
    return checks_are_on() && check_arguments(source, data, call);
}

floop_promise *floop_then_named(floop_promise *promise, const char *fulfilled_name,
                                const char *rejected_name, floop_then_fn *fulfilled,
                                floop_then_fn *rejected, void *data)
{
    static const char call[] = "floop_then";
    if (!promise || is_refused(promise, data, call) || guard_owner_admits(promise->loop, call))
        return NULL;
    floop_promise *derived = promise_new_lent(promise->loop, call);
    if (!derived)
        return NULL;
    full_of(derived)->fulfilled = fulfilled;
    full_of(derived)->rejected = rejected;
    full_of(derived)->rejected_name = name_handler(rejected_name, rejected);
    derive(derived, promise, &then_type, name_handler(fulfilled_name, fulfilled), data);
    return derived;
}

floop_promise *(floop_then)(floop_promise *promise, floop_then_fn *fulfilled,
                            floop_then_fn *rejected, void *data)
{
    return floop_then_named(promise, NULL, NULL, fulfilled, rejected, data);
}

floop_promise *(floop_catch)(floop_promise *promise, floop_then_fn *rejected, void *data)
{
    return floop_then_named(promise, NULL, NULL, NULL, rejected, data);
}

static floop_result restore_outcome(floop *loop, floop_result ignored, void *source)
{
    (void)loop;
    (void)ignored;
    return ((floop_promise *)source)->result;
}

/* This takes the same microtasks as ECMAScript's Promise.resolve(fn()).then(() => outcome). */
static floop_result await_then_restore(floop *loop, floop_result returned, floop_promise *source)
{
    floop_promise *restored = floop_then_named(floop_resolved(loop, returned), "(finally)", NULL,
                                               restore_outcome, NULL, source);
    if (restored)
        promise_keep(restored, &source->counted);
    return floop_follow(restored);
}

static void run_finally(floop *loop, struct job *job)
{
    floop_promise *derived = promise_of_own(job);
    floop_promise *source = derived->own.source;
    const struct full_promise *full = full_of(derived);
    const floop_result returned = full->fulfilled(loop, source->result, full->data);
    const floop_result outcome =
        returned.error ? returned : await_then_restore(loop, returned, source);
    conclude(derived, source, &outcome);
}

floop_promise *floop_finally_named(floop_promise *promise, const char *name, floop_then_fn *fn,
                                   void *data)
{
    static const char call[] = "floop_finally";
    static const struct reaction_type type = {
        {KIND_REACTION, run_finally, reaction_discard}, promise_abandon_own, NULL};
    if (!promise || is_refused(promise, data, call) || guard_owner_admits(promise->loop, call))
        return NULL;
    if (!fn) {
        fail_null(call, "callback");
        return promise_refused_with_data(promise->loop, data, call);
    }
    floop_promise *derived = promise_new_lent(promise->loop, call);
    if (!derived)
        return NULL;
    full_of(derived)->fulfilled = fn;
    derive(derived, promise, &type, name_or_default(name), data);
    return derived;
}

floop_promise *(floop_finally)(floop_promise *promise, floop_then_fn *fn, void *data)
{
    return floop_finally_named(promise, NULL, fn, data);
}
