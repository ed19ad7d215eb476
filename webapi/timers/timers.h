/* The clamp on timeouts and intervals. */
#ifndef WEBAPI_TIMERS_TIMERS_H
#define WEBAPI_TIMERS_TIMERS_H

#include <frameloop/loop.h>

/* Fails, naming `call`, if `clamp` is not one of the four. */
int timers_set_clamp(floop *loop, floop_clamp clamp, const char *call);

#endif
