/* Picking a median, or one of the largest values, from a few times. */
#ifndef SCHEDULER_PACER_RANKS_H
#define SCHEDULER_PACER_RANKS_H

#include "scheduler/base/nanos.h"

/* The value that would be at `rank` if the values were sorted, largest first. Reorders them. */
static inline nanos nanos_ranked(nanos *values, unsigned count, unsigned rank)
{
    for (unsigned place = 0; place <= rank; place++) {
        for (unsigned i = place + 1; i < count; i++) {
            const nanos larger = nanos_max(values[place], values[i]);
            values[i] = nanos_min(values[place], values[i]);
            values[place] = larger;
        }
    }
    return values[rank];
}

#endif
