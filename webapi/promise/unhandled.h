/* Reporting rejections that nothing has handled by the end of the microtask checkpoint. */
#ifndef WEBAPI_PROMISE_UNHANDLED_H
#define WEBAPI_PROMISE_UNHANDLED_H

#include <frameloop/promise.h>

/* Holds a promise that has just been rejected until then. This does not allocate, since the
 * rejection may be for lack of memory. */
void unhandled_watch(floop_promise *promise);

#endif
