/* Ending waits whose promises nobody can look at any more, such as the losers of races. An event
 * that never comes would otherwise keep them all. */
#ifndef WEBAPI_PROMISE_UNWANTED_H
#define WEBAPI_PROMISE_UNWANTED_H

#include "scheduler/seams/ids.h"
#include "webapi/promise/promise.h"

/* Has `wait` cancelled once nothing else holds the promise, or reacts to it. The wait must hold one
 * reference. This may cancel older waits. Returns false with no memory. */
bool unwanted_watch(floop_promise *promise, struct callback wait);

#endif
