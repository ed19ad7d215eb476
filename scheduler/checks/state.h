/* The state of the parts in this folder. */
#ifndef SCHEDULER_CHECKS_STATE_H
#define SCHEDULER_CHECKS_STATE_H

#include <frameloop/base.h>

/* Tells a count that keeps rising from one that leaps once, or that goes up and down. */
struct trend {
    size_t peak;
    uint64_t peak_moment;
    unsigned rises; /* the moments that have brought a new peak */
};

struct checks {
    floop *older; /* the next of the thread's loops */
    struct trend ids;
    bool has_run;
};

#endif
