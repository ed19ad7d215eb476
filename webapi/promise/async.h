/* Async functions. */
#ifndef WEBAPI_PROMISE_ASYNC_H
#define WEBAPI_PROMISE_ASYNC_H

#include <frameloop/base.h>

/* Resumes each suspended function with FLOOP_ECANCELED, the newest first. The loop is closing. */
void async_unwind_all(floop *loop);

#endif
