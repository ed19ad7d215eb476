/* The stated limits. */
#ifndef SCHEDULER_CORE_LIMITS_H
#define SCHEDULER_CORE_LIMITS_H

#include "scheduler/state.h"

void limits_init(floop *loop);

#endif
