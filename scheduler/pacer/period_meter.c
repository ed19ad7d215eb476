#include "scheduler/pacer/period_meter.h"

#include "scheduler/pacer/ranks.h"

/* Servers that count in whole milliseconds put an interval up to this far from the median. */
#define USUAL_SPREAD (1500 * MICROSECOND)

enum {
    MOST_WEIGHT = 512
};

bool periods_differ(double a, double b)
{
    const double most = (double)(MILLISECOND / 2) + b / 64;
    return a - b > most || b - a > most;
}

bool period_meter_add(struct period_meter *meter, nanos interval)
{
    meter->batch[meter->count++] = interval;
    if (meter->count < METER_BATCH)
        return false;
    meter->count = 0;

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
    if (periods_differ(meter->batch_mean, meter->period))
        meter->weight = 0;
    meter->weight = meter->weight + usual < MOST_WEIGHT ? meter->weight + usual : MOST_WEIGHT;
    meter->period += (meter->batch_mean - meter->period) * usual / meter->weight;
    return true;
}
