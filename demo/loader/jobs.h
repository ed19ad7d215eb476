/* The four things that are loaded at once. Each job does its round of work a number of times. */
#ifndef LOADER_JOBS_H
#define LOADER_JOBS_H

#include <frameloop/frameloop.h>

#include "rounds.h"

enum {
    JOB_COUNT = 4,
};

enum job_state {
    JOB_RUNNING,
    JOB_DONE,
    JOB_STOPPED,
    JOB_FAILED,
};

struct job {
    const char *name;
    floop_async_fn *round;
    const struct workload *workload;
    enum job_state state;
    int done;       /* rounds */
    char news[256]; /* what the last round said, or the error */
};

/* Starts them all. The promise fulfils when each has ended, well or not. */
floop_promise *jobs_start(floop *loop, struct job jobs[JOB_COUNT], const struct workload *workload);

#endif
