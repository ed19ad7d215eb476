/* Promises and signals for add-ons: see also <frameloop/extend.h>.
 *
 * What an add-on holds through these calls is safe from the program, which can neither release nor
 * resolve it. A retain would count as the program's own. */
#ifndef FRAMELOOP_HELD_H
#define FRAMELOOP_HELD_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Makes a pending promise for the add-on's `call` to return. It is lent to the running code, and
 * held until floop_resolve_held. */
FLOOP_API floop_promise *floop_promise_create_held(floop *loop, const char *call);

/* Settles the promise as floop_resolve would, and lets go of it, also during or after
 * floop_destroy. If `promise` is NULL, this only releases `result`. */
FLOOP_API int floop_resolve_held(floop_promise *promise, floop_result result);

/* For a held promise that waits for an event, which may never come. Has `listener` cancelled some
 * time after the promise has lost a race and nobody else holds it, as floop_next_event does. */
FLOOP_API int floop_cancel_if_unwanted(floop_promise *promise, floop_id listener);

/* Adds or drops a reference. NULL is harmless, and so is letting go after floop_destroy. */
FLOOP_API floop_signal *floop_signal_hold(floop_signal *signal);
FLOOP_API void floop_signal_let_go(floop_signal *signal);

FLOOP_END_DECLS

#endif
