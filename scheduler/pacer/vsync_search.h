/* Tells a vsync from a present that merely takes long. */
#ifndef SCHEDULER_PACER_VSYNC_SEARCH_H
#define SCHEDULER_PACER_VSYNC_SEARCH_H

#include "scheduler/pacer/vsync.h"

enum {
    VSYNC_MOST_SAMPLES = 32
};

/* The times of a blocked present that directly followed another. Both count from the moment at
 * which that other one returned. */
struct vsync_sample {
    nanos ready;
    nanos returned;
};

struct vsync_search {
    struct vsync_sample samples[VSYNC_MOST_SAMPLES];
    unsigned count;
    unsigned frames;
    double gained; /* the periods by which frames have run ahead since a present last waited */
    bool promised; /* The display says that vsync is on, so less evidence will do. */
    struct vsync_sample typical; /* the mean of the samples that showed the vsync, once found */
};

enum vsync_verdict {
    VSYNC_UNDECIDED,
    VSYNC_FOUND,
    VSYNC_ABSENT,
};

static inline bool times_agree(double a, double b, double period)
{
    return a - b < period / 20 && b - a < period / 20;
}

void vsync_search_begin(struct vsync_search *search, bool promised);

/* How long after the last present the next sample's frame should start. */
nanos vsync_search_delay(const struct vsync_search *search, double nominal_period);

/* Takes in one frame. `sample` is NULL if the frame gave none, and `gained` is 0 if it blocked. */
enum vsync_verdict vsync_search_add(struct vsync_search *search, const struct vsync_sample *sample,
                                    double gained);

/* The period of the vsync that was found. */
double vsync_search_period(const struct vsync_search *search, double nominal_period);

#endif
