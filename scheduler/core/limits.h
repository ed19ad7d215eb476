/* The stated limits. */
#ifndef SCHEDULER_CORE_LIMITS_H
#define SCHEDULER_CORE_LIMITS_H

#include "scheduler/state.h"

void limits_init(floop *loop);

/* Fails with FLOOP_ELIMIT, naming `call`, the limit and its value. */
int fail_limit(const floop *loop, floop_limit limit, const char *call);

#endif
