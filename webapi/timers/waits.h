/* The promise forms of a timeout, a frame request, an idle callback and a yield. */
#ifndef WEBAPI_TIMERS_WAITS_H
#define WEBAPI_TIMERS_WAITS_H

#include <frameloop/base.h>

void waits_init(floop *loop);

#endif
