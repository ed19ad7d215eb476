/* Sweeps in which memory or room is short. */
#ifndef STRESS_SHORTAGE_H
#define STRESS_SHORTAGE_H

#include "attempt.h"
#include "heap.h"

struct hardship lack_of_memory(enum heap_failure failure);
void sweep_memory(const struct scene *scenes, enum heap_failure failure);

/* Ids and promises come from pools, which seldom allocate. A low limit refuses each in turn. */
void sweep_limit(const struct scene *scenes, floop_limit limit);

/* Gives a loop that a scene has made the limit of the sweep, if it has one. */
void share_limit(floop *loop);

#endif
