/* Evenly spaced, numbered times. Each is computed from the origin, so they do not drift. */
#ifndef SCHEDULER_PACER_GRID_H
#define SCHEDULER_PACER_GRID_H

#include "scheduler/base/nanos.h"

struct grid {
    double period; /* in nanoseconds, with its fraction */
    nanos origin;
    int64_t origin_slot;
};

static inline nanos grid_time(const struct grid *grid, int64_t slot)
{
    return grid->origin + (nanos)((double)(slot - grid->origin_slot) * grid->period + 0.5);
}

/* The latest slot that is not after `time`. */
static inline int64_t grid_slot_at(const struct grid *grid, nanos time)
{
    int64_t slot = grid->origin_slot + (int64_t)((double)(time - grid->origin) / grid->period) + 1;
    while (grid_time(grid, slot) > time)
        slot--;
    return slot;
}

/* Shifts the grid so that `slot` falls at `time`. */
static inline void grid_pin(struct grid *grid, int64_t slot, nanos time)
{
    grid->origin = time;
    grid->origin_slot = slot;
}

static inline nanos grid_periods(const struct grid *grid, double count)
{
    return (nanos)(count * grid->period + 0.5);
}

#endif
