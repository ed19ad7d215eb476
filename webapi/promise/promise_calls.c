/* The calls that make, hold, settle and wait for a promise. */
#include <frameloop/held.h>

#include "scheduler/seams/lifetime.h"
#include "webapi/promise/promise.h"
#include "webapi/promise/unwanted.h"

floop_promise *floop_promise_create(floop *loop)
{
    floop_promise *promise = guard_admit(loop, __func__) ? NULL : promise_new_bare(loop, __func__);
    if (promise) {
        promise->is.created = promise->is.open = true;
        promise->counted.programs_own = 1;
    }
    return promise;
}

/* True if this thread may change the promise's reference count. The count is not atomic, so only
 * the loop's thread may, until the loop is destroyed. */
static bool may_count(const floop_promise *promise, const char *call)
{
    return promise && !object_is_gone(promise, OBJECT_PROMISE, call) &&
           (!promise->loop || guard_thread(promise->loop, call) == 0);
}

/* may_count for a call that does not release, and so needs a loan or a reference. */
static bool may_use(const floop_promise *promise, const char *call)
{
    return may_count(promise, call) && !promise_is_gone(promise, call);
}

floop_promise *floop_promise_retain(floop_promise *promise)
{
    if (!may_use(promise, __func__))
        return NULL;
    promise->counted.programs_own++;
    return promise_retain(promise);
}

void floop_promise_release(floop_promise *promise)
{
    if (may_count(promise, __func__) && program_lets_go(&promise->counted, __func__))
        promise_release(promise);
}

floop_promise *floop_promise_create_lent(floop *loop)
{
    floop_promise *promise =
        guard_admit(loop, __func__) ? NULL : promise_new_bare_lent(loop, __func__);
    if (!promise)
        return NULL;
    promise->is.created = promise->is.open = promise->is.held_by_lender = true;
    return promise_retain(promise);
}

void floop_promise_release_lent(floop_promise *promise)
{
    if (!may_count(promise, __func__))
        return;
    if (!promise->is.held_by_lender) {
        fail_release(promise, __func__, "it is not held from floop_promise_create_lent");
        return;
    }
    promise->is.held_by_lender = false;
    promise_release(promise);
}

floop_promise *floop_promise_create_held(floop *loop, const char *call)
{
    if (!call)
        call = __func__;
    floop_promise *promise = guard_admit(loop, call) ? NULL : promise_new_bare_lent(loop, call);
    if (!promise)
        return NULL;
    promise->is.held_by_add_on = true;
    return promise_retain(promise);
}

static bool is_add_ons(const floop_promise *promise, const char *call)
{
    if (!may_count(promise, call))
        return false;
    if (!promise->is.held_by_add_on)
        fail_release(promise, call, "it is not held from floop_promise_create_held");
    return promise->is.held_by_add_on;
}

int floop_resolve_held(floop_promise *promise, floop_result result)
{
    if (result_is_gone(result, __func__))
        result = result_last_error();
    if (!is_add_ons(promise, __func__)) {
        result_discard(result);
        return promise ? floop_last_error() : 0;
    }
    promise->is.held_by_add_on = false;
    if (promise->loop)
        guard_settle(promise->loop, __func__);
    promise_claim_origin(promise, result);
    promise_resolve(promise, result);
    promise_release(promise);
    return 0;
}

int floop_cancel_if_unwanted(floop_promise *promise, floop_id listener)
{
    if (!promise)
        return floop_last_error() ? floop_last_error() : fail_null(__func__, "promise");
    if (!is_add_ons(promise, __func__) || guard_owner_admits(promise->loop, __func__))
        return floop_last_error();
    const struct callback wait = callback_require(promise->loop, listener, __func__);
    if (!wait.record)
        return floop_last_error();
    return unwanted_watch(promise, wait) ? 0 : fail_no_memory(__func__);
}

static floop_promise *lend(floop_promise *promise, const char *call)
{
    struct loans *loans = stack_loans(promise->loop);
    if (!loans_reserve(loans)) {
        fail_no_memory(call);
        return NULL;
    }
    loans_lend(loans, &promise_retain(promise)->counted);
    return promise;
}

static int check_resolvable(floop_promise *promise, const char *call)
{
    if (!promise)
        return floop_last_error() ? floop_last_error() : fail_null(call, "promise");
    if (promise_is_gone(promise, call))
        return FLOOP_EINVAL;
    const int error = guard_owner_settles(promise->loop, call);
    if (error || promise->is.created)
        return error;
    return floop_fail(FLOOP_EINVAL, "%s: the promise is not from floop_promise_create", call);
}

static int resolve(floop_promise *promise, floop_result result, const char *call)
{
    if (result_is_gone(result, call))
        return FLOOP_EINVAL;
    const int error = check_resolvable(promise, call);
    if (error || !promise) {
        result_discard(result);
        return error;
    }
    if (!promise->is.open) {
        discard_as_hook(promise->loop, result);
        return 0;
    }
    promise->is.open = false;
    promise_resolve(promise, result);
    return 0;
}

int floop_resolve(floop_promise *promise, floop_result result)
{
    return resolve(promise, result, __func__);
}

int floop_reject(floop_promise *promise, floop_result reason)
{
    return resolve(promise, result_as_error(reason, FLOOP_EREJECTED, "rejected with a value"),
                   __func__);
}

static NEVER_INLINE floop_promise *reject_or_follow(floop *loop, const floop_result *result,
                                                    const char *call)
{
    if (!result->error && result->promise->loop == loop)
        return lend(result->promise, call);
    floop_promise *promise = promise_new_bare_lent(loop, call);
    if (promise)
        promise_resolve_from(promise, result);
    return promise;
}

static COLD bool is_value_refused(floop *loop, floop_result value, const char *call)
{
    if (value.type == FLOOP_POINTER && guard_thread(loop, call) == 0)
        promise_look_at_outcome(loop, &value, NULL);
    return result_is_gone(value, call);
}

floop_promise *floop_resolved(floop *loop, floop_result result)
{
    if (checks_are_on() && is_value_refused(loop, result, __func__))
        return NULL;
    if (UNLIKELY(guard_admit(loop, __func__))) {
        result_discard(result);
        return NULL;
    }
    floop_promise *promise = UNLIKELY(result.error || result.type == FLOOP_PROMISE)
                                 ? reject_or_follow(loop, &result, __func__)
                                 : promise_fulfilled(loop, &result, __func__);
    if (UNLIKELY(!promise))
        discard_as_hook(loop, result);
    return promise;
}

floop_result floop_follow(floop_promise *promise)
{
    if (promise && !promise_is_gone(promise, __func__)) {
        if (checks_are_on())
            ledger_note_followed(promise);
        return (floop_result){
            .type = FLOOP_PROMISE, .promise = promise, .owner = &promise->counted};
    }
    const floop_result error = result_last_error();
    return floop_error(error.error, "%s", error.message);
}

floop_result floop_follow_and_release(floop_promise *promise)
{
    if (!may_count(promise, __func__) || !program_lets_go(&promise->counted, __func__))
        return floop_follow(NULL);
    const bool is_admitted = guard_owner_admits(promise->loop, __func__) == 0;
    const floop_result followed = floop_follow(is_admitted ? lend(promise, __func__) : NULL);
    promise_release(promise);
    return followed;
}

floop *floop_promise_loop(const floop_promise *promise)
{
    return promise && !object_is_gone(promise, OBJECT_PROMISE, __func__) ? promise->loop : NULL;
}

floop_result floop_promise_result(const floop_promise *promise)
{
    if (!may_use(promise, __func__))
        return result_last_error();
    if (promise->is.settled)
        return promise->result;
    if (!promise->loop)
        return result_static_error(FLOOP_ECANCELED, "the loop has been destroyed");
    return result_static_error(FLOOP_EPENDING, "the promise has not settled");
}

int floop_promise_on_release(floop_promise *promise, floop_release_fn *release)
{
    if (!promise)
        return floop_last_error() ? floop_last_error() : fail_null(__func__, "promise");
    if (promise_is_gone(promise, __func__))
        return FLOOP_EINVAL;
    const int error = guard_owner(promise->loop, __func__);
    if (error)
        return error;
    if (!release)
        return fail_null(__func__, "release function");
    if (!promise->is.releasable)
        return floop_fail(FLOOP_EINVAL,
                          "%s: the promise carries no data, or already has a release function",
                          __func__);
    promise->is.releasable = false;
    if ((promise->is.settled || promise->is.hopeless) && !promise->is.data_in_use)
        guard_release(promise->loop, release, full_of(promise)->data);
    else
        promise_begin_holding(promise)->release = release;
    return 0;
}

floop_result floop_run_until(floop_promise *promise)
{
    if (!promise || promise_is_gone(promise, __func__) || guard_owner(promise->loop, __func__) ||
        guard_outermost(promise->loop, TO_RUN, __func__))
        return result_last_error();
    floop *loop = promise->loop;
    promise_retain(promise);
    promise->is.handled = promise->is.run_until = true;
    const bool stopped = drive_until_done(loop, promise->is.settled);
    promise->is.run_until = false;

    floop_result outcome = promise->result;
    if (!lend(promise, __func__))
        outcome = result_last_error();
    else if (!promise->is.settled)
        outcome = result_static_error(
            FLOOP_EPENDING, stopped
                                ? "floop_run_until: the run was stopped before the promise settled"
                                : "floop_run_until: nothing is left that could settle the promise");
    promise_release(promise);
    return outcome;
}
