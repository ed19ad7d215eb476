#include "webapi/events/operation.h"

#include "webapi/events/steps.h"

static void request_abort(floop *loop, struct abort_step *step)
{
    struct operation *operation = CONTAINER_OF(step, struct operation, step);
    operation->abort(loop, operation);
}

floop_promise *operation_begin(floop *loop, struct operation *operation, floop_signal *signal,
                               operation_abort_fn *abort, const char *call)
{
    *operation = (struct operation){.step.run = request_abort, .abort = abort};
    if (signal && signal->loop != loop && signal_check(loop, signal, call))
        return promise_refused(loop, call);
    floop_promise *promise = promise_new_lent(loop, call);
    if (!promise)
        return NULL;
    promise->own.job.name = call;
    if (signal && signal_has_aborted(signal)) {
        promise_resolve(promise, signal->reason);
        return promise;
    }
    operation->promise = promise_retain(promise);
    if (signal) {
        operation->signal = signal_retain(signal);
        steps_add(signal, &operation->step);
    }
    return promise;
}

void operation_tie(struct operation *operation, struct callback callback,
                   struct finalizer *finalizer)
{
    callback_add_finalizer(callback, finalizer);
    if (operation->signal)
        steps_tie(operation->signal, &operation->step, callback, finalizer);
}

void operation_settle(struct operation *operation, floop_result outcome)
{
    /* Settling runs release functions, which may free the operation. */
    floop_promise *promise = operation->promise;
    floop_signal *signal = operation->signal;
    operation->promise = NULL;
    operation->signal = NULL;
    if (signal)
        list_remove(&operation->step.link);
    const bool aborted = signal && signal_has_aborted(signal);
    if (checks_are_on() && promise && !operation->passes_on)
        promise_claim_origin(promise, outcome);
    if (promise)
        promise_resolve(promise, aborted ? signal->reason : outcome);
    if (!promise || aborted)
        discard_as_hook(promise ? promise->loop : NULL, outcome);
    if (promise)
        promise_release(promise);
    if (signal)
        signal_release(signal);
}
