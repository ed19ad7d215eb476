/* What every one-off operation shares: a promise to settle, and a signal that may abort it. */
#ifndef WEBAPI_EVENTS_OPERATION_H
#define WEBAPI_EVENTS_OPERATION_H

#include "webapi/events/abort.h"
#include "webapi/promise/promise.h"

struct operation;

/* Asks the operation's owner to give up. The owner calls operation_settle, now or once the
 * operation no longer touches the program's memory. */
typedef void operation_abort_fn(floop *loop, struct operation *operation);

/* An operation is a member of a larger struct, its owner. */
struct operation {
    floop_promise *promise; /* It is NULL unless the operation is under way. */
    floop_signal *signal;   /* It may be NULL. */
    struct abort_step step;
    operation_abort_fn *abort;
    bool passes_on; /* Its outcome is not of its own making. */
};

/* Returns the lent promise for `call`, which the loop has admitted, or NULL. If the signal has
 * aborted or is another loop's, that promise is rejected and the operation is not under way. */
floop_promise *operation_begin(floop *loop, struct operation *operation, floop_signal *signal,
                               operation_abort_fn *abort, const char *call);

/* callback_add_finalizer, for an operation whose abort only cancels this id. A large abort may then
 * doom the id, and ask later. The signal must be held until the finalizer runs. */
void operation_tie(struct operation *operation, struct callback callback,
                   struct finalizer *finalizer);

/* Settles the promise, and releases it and the signal. After an abort, the signal's reason takes
 * the place of `outcome`. If the operation is not under way, this only discards `outcome`. */
void operation_settle(struct operation *operation, floop_result outcome);

#endif
