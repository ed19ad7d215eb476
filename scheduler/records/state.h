/* The state of the parts in this folder. */
#ifndef SCHEDULER_RECORDS_STATE_H
#define SCHEDULER_RECORDS_STATE_H

#include "scheduler/base/arena.h"
#include "scheduler/records/queues.h"
#include "scheduler/records/wheel.h"

struct callbacks {
    size_t live;
    size_t weak; /* the live ids that do not keep the loop alive */
    size_t of_kind[RECORD_KINDS];
    floop_id first_id; /* The loop's ids count up from here. */
    struct arena extras;
};

#endif
