#include "scheduler/pacer/period_meter.h"

#include "scheduler/pacer/ranks.h"

/* Servers that count in whole milliseconds put an interval up to this far from the median. */
#define USUAL_SPREAD (1500 * MICROSECOND)

enum {
    MOST_WEIGHT = 512
};

bool periods_differ(double a, double b)
{
    const double most = (double)MILLISECOND / 2 + b / 64;
    return a - b > most || b - a > most;
}

static bool fill_batch(struct period_meter *meter, nanos interval)
{
    meter->batch[meter->count] = interval;
    meter->count = (meter->count + 1) % METER_BATCH;
    return meter->count == 0;
}

static void take_in_batch(struct period_meter *meter, unsigned weight)
{
    if (periods_differ(meter->batch_mean, meter->period))
        meter->weight = 0;
    meter->weight = meter->weight + weight < MOST_WEIGHT ? meter->weight + weight : MOST_WEIGHT;
    meter->period += (meter->batch_mean - meter->period) * weight / meter->weight;
}

bool period_meter_add(struct period_meter *meter, nanos interval)
{
    if (!fill_batch(meter, interval))
        return false;
    const nanos median = nanos_ranked(meter->batch, METER_BATCH, METER_BATCH / 2);
    double sum = 0;
    unsigned usual = 0;
    for (unsigned i = 0; i < METER_BATCH; i++) {
        if (nanos_abs(meter->batch[i] - median) <= USUAL_SPREAD) {
            sum += (double)meter->batch[i];
            usual++;
        }
    }
    meter->batch_mean = usual ? sum / usual : (double)median;
    take_in_batch(meter, usual);
    return true;
}

bool period_meter_add_tick(struct period_meter *meter, nanos interval)
{
    if (!fill_batch(meter, interval))
        return false;
    const double previous = meter->batch_mean;
    meter->batch_mean = 0;
    for (unsigned i = 0; i < METER_BATCH; i++)
        meter->batch_mean += (double)meter->batch[i] / METER_BATCH;
    /* One late tick makes a batch long and the next short. A new rate shows in two alike. */
    if (meter->weight == 0 || !periods_differ(meter->batch_mean, meter->period) ||
        !periods_differ(meter->batch_mean, previous))
        take_in_batch(meter, METER_BATCH);
    return true;
}
