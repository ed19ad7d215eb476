/* The state of the parts in this folder. */
#ifndef SCHEDULER_INSPECT_STATE_H
#define SCHEDULER_INSPECT_STATE_H

#include <frameloop/inspect.h>

#include "scheduler/base/index.h"
#include "scheduler/base/nanos.h"

/* A stretch of time, and the callback that spent it. */
struct suspect {
    const char *name;
    uint32_t origin;
    nanos spent;
};

struct blame {
    nanos charged_until;
    struct suspect of_task;  /* the longest stretch since the clock was last checked */
    struct suspect of_frame; /* the longest stretch since the last frame began */
    /* While a frame takes in input, `of_frame` starts anew, and this keeps what it was. */
    struct suspect before_input;
    bool input_is_apart;
};

struct reports {
    floop_report_fn *hook;
    void *data;
};

struct interned {
    struct index names;
};

struct tracing {
    struct chrome_trace *trace; /* It is NULL while no trace is on. */
    uint32_t last_origin;       /* the last origin of the trace before */
};

#endif
