/* What the rest of the library needs from async functions: unwinding them as the loop is
 * destroyed. */
#ifndef WEBAPI_PROMISE_ASYNC_H
#define WEBAPI_PROMISE_ASYNC_H

#include <frameloop/base.h>

/* Resumes each suspended function with FLOOP_ECANCELED, the newest first. The loop must be
 * closing. */
void async_unwind_all(floop *loop);

/* For the checked mode: warns of each function that awaits a promise of the program's own. */
void async_report_stuck(floop *loop);

#endif
