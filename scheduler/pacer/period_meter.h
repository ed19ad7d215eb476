/* Measures a period from intervals, some of which are far off. */
#ifndef SCHEDULER_PACER_PERIOD_METER_H
#define SCHEDULER_PACER_PERIOD_METER_H

#include <stdbool.h>

#include "scheduler/base/nanos.h"

enum {
    METER_BATCH = 8
};

/* It starts as all zero. */
struct period_meter {
    nanos batch[METER_BATCH];
    unsigned count;
    double batch_mean; /* of the last full batch */
    double period;     /* the mean of the batches since the rate last changed; 0 before the first */
    unsigned weight;
};

/* Returns true if the interval completes a batch, which updates `batch_mean` and `period`. */
bool period_meter_add(struct period_meter *meter, nanos interval);

/* The same for a clock that keeps to a grid. The errors of its intervals cancel out, so none is
 * left out of the mean. */
bool period_meter_add_tick(struct period_meter *meter, nanos interval);

/* True if the two are further apart than the means of one display's batches would be. */
bool periods_differ(double a, double b);

#endif
