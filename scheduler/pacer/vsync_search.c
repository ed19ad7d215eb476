/* Some frames are delayed. A vsync absorbs the delay, and a slow present passes it on. So the slope
 * of the time at which a present returns, against the time at which it was ready, is 0 or 1. */
#include "scheduler/pacer/vsync_search.h"

#include "scheduler/pacer/ranks.h"

enum {
    FEWEST_TO_REJECT = 6,
    FEWEST_TO_ACCEPT = 8,
    /* How many standard errors the slope must lie from the answer that it rules out. */
    SURE = 4,
    FAIRLY_SURE = 2,
    MOST_FRAMES = 3 * VSYNC_MOST_SAMPLES,
    LONGEST_QUEUE = 3,
};

struct fit {
    unsigned count;
    double mean_ready;
    double mean_returned;
    bool has_slope;
    double slope;
    double slope_variance;
};

static nanos slack_of(const struct vsync_sample *sample)
{
    return sample->returned - sample->ready;
}

void vsync_search_begin(struct vsync_search *search, bool promised)
{
    search->count = 0;
    search->frames = 0;
    search->gained = 0;
    search->promised = promised;
}

nanos vsync_search_delay(const struct vsync_search *search, double nominal_period)
{
    /* One frame in three is delayed. One in two could match a display that alternates. */
    if (search->count % 3 != 2)
        return 0;
    const struct vsync_sample *last = &search->samples[search->count - 1];
    const nanos slack = nanos_min(slack_of(last), slack_of(last - 1));
    const nanos delay = nanos_min(slack / 2, slack - VSYNC_LEAST_WAIT * 5 / 4);
    return nanos_max(0, nanos_min((nanos)(nominal_period / 3), delay));
}

static nanos median_interval(const struct vsync_search *search)
{
    nanos intervals[VSYNC_MOST_SAMPLES] = {0};
    for (unsigned i = 0; i < search->count; i++)
        intervals[i] = search->samples[i].returned;
    return nanos_ranked(intervals, search->count, search->count / 2);
}

/* Fits a line by least squares. It leaves out intervals far from the median, such as misses. */
static struct fit fit_line(const struct vsync_search *search, unsigned first)
{
    const nanos median = median_interval(search);
    struct fit fit = {0};
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (unsigned i = first; i < search->count; i++) {
        const struct vsync_sample *sample = &search->samples[i];
        if (sample->returned < median * 3 / 5 || sample->returned > median * 8 / 5)
            continue;
        const double dx = (double)sample->ready - fit.mean_ready;
        const double dy = (double)sample->returned - fit.mean_returned;
        fit.count++;
        fit.mean_ready += dx / fit.count;
        fit.mean_returned += dy / fit.count;
        xx += dx * ((double)sample->ready - fit.mean_ready);
        xy += dx * ((double)sample->returned - fit.mean_returned);
        yy += dy * ((double)sample->returned - fit.mean_returned);
    }
    if (fit.count < FEWEST_TO_REJECT || xx < (double)(MICROSECOND * MICROSECOND))
        return fit;
    fit.has_slope = true;
    fit.slope = xy / xx;
    fit.slope_variance = (yy - fit.slope * xy) / (fit.count - 2) / xx;
    return fit;
}

static bool rules_out(const struct fit *fit, double slope, int errors)
{
    const double distance = fit->slope > slope ? fit->slope - slope : slope - fit->slope;
    return fit->has_slope && distance > 0.6 &&
           distance * distance > errors * errors * fit->slope_variance;
}

static enum vsync_verdict add_sample(struct vsync_search *search, struct vsync_sample sample)
{
    search->samples[search->count++] = sample;
    const struct fit fit = fit_line(search, 0);
    const bool regular = fit.count >= FEWEST_TO_ACCEPT && fit.count * 4 >= search->count * 3;
    if (regular && fit.slope > -0.5 && fit.slope < 1 &&
        rules_out(&fit, 1, search->promised ? FAIRLY_SURE : SURE)) {
        /* The first intervals may have begun before the driver's queue was full. */
        const struct fit settled = fit_line(search, search->count / 3 + 1);
        search->typical =
            (struct vsync_sample){(nanos)settled.mean_ready, (nanos)(settled.mean_returned + 0.5)};
        return VSYNC_FOUND;
    }
    const bool passes_delay_on = fit.slope > 0 && rules_out(&fit, 0, SURE);
    return passes_delay_on || search->count == VSYNC_MOST_SAMPLES ? VSYNC_ABSENT : VSYNC_UNDECIDED;
}

enum vsync_verdict vsync_search_add(struct vsync_search *search, const struct vsync_sample *sample,
                                    double gained)
{
    const enum vsync_verdict verdict = sample ? add_sample(search, *sample) : VSYNC_UNDECIDED;
    search->gained = gained > 0 ? search->gained + gained : 0;
    const bool is_futile = search->gained > LONGEST_QUEUE || ++search->frames == MOST_FRAMES;
    return verdict == VSYNC_UNDECIDED && is_futile ? VSYNC_ABSENT : verdict;
}

/* If frames are too slow to make every vsync, the interval between presents is a multiple of the
 * period, and the nominal rate tells which multiple. */
double vsync_search_period(const struct vsync_search *search, double nominal)
{
    const double interval = (double)search->typical.returned;
    const double multiple = (double)(int64_t)(interval / nominal + 0.5);
    const bool too_slow = (double)search->typical.ready > (multiple - 1) * nominal;
    return multiple > 1 && times_agree(interval, multiple * nominal, nominal) && too_slow
               ? interval / multiple
               : interval;
}
