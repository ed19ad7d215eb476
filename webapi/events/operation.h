/* What every one-off operation shares: a promise to settle, and a signal that may abort it. */
#ifndef WEBAPI_EVENTS_OPERATION_H
#define WEBAPI_EVENTS_OPERATION_H

#include "webapi/events/abort.h"
#include "webapi/promise/promise.h"

struct operation;

/* Asks the owner to give up. It settles, now or once it touches no memory of the caller's. */
typedef void operation_abort_fn(floop *loop, struct operation *operation);

/* It lives in its owner's memory. */
struct operation {
    floop_promise *promise; /* NULL unless it is under way */
    floop_signal *signal;   /* may be NULL */
    struct abort_step step;
    operation_abort_fn *abort;
};

/* Returns the lent promise for `call`, which the loop has admitted, or NULL. If the signal has
 * aborted or is another loop's, that promise is rejected and the operation is not under way. */
floop_promise *operation_begin(floop *loop, struct operation *operation, floop_signal *signal,
                               operation_abort_fn *abort, const char *call);

/* Settles the promise and lets go of it and of the signal. After an abort, the outcome is the
 * signal's reason. If the operation is not under way, it only discards `outcome`. */
void operation_settle(struct operation *operation, floop_result outcome);

#endif
