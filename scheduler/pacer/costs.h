/* What frames have cost, and so what the next one may. */
#ifndef SCHEDULER_PACER_COSTS_H
#define SCHEDULER_PACER_COSTS_H

#include <stdbool.h>

#include "scheduler/base/nanos.h"

enum {
    RECENT_COSTS = 32,
    COST_SPELLS = 32,
    /* Plans go by the third slowest frame, so that a rare slow one does not move the others. */
    SLOWEST_KEPT = 3,
};

struct costs {
    nanos typical; /* the median of the recent frames */
    nanos of_late; /* the third slowest of them */
    nanos of_long; /* the third slowest of the last many seconds */

    uint64_t count;
    nanos recent[RECENT_COSTS];
    bool overran; /* The last frame took longer than a period. */

    /* The long memory is a ring of spells, each of which keeps its slowest frames, sorted. */
    nanos slowest[COST_SPELLS][SLOWEST_KEPT];
    unsigned spell;
    uint64_t spell_first;
    nanos spell_began;
};

void costs_add(struct costs *costs, nanos cost, nanos period, nanos now);

static inline nanos costs_last(const struct costs *costs)
{
    return costs->recent[(costs->count - 1) % RECENT_COSTS];
}

/* Empties the long memory. */
void costs_forget(struct costs *costs);

#endif
