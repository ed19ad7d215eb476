/* Who spent the time, and the reports that say so. */
#ifndef SCHEDULER_INSPECT_BLAME_H
#define SCHEDULER_INSPECT_BLAME_H

#include "scheduler/state.h"

/* Charges the time since the last charge to the callback `name`. */
void blame_charge(floop *loop, nanos now, const char *name, uint32_t origin);

void blame_sample_now(floop *loop, const char *name, uint32_t origin);

/* Marks the boundary between two callbacks of one task. It reads the clock only if the tripwire
 * says that time has passed, so a long callback is always seen, and short ones cost little. */
static inline void blame_sample(floop *loop, const char *name, uint32_t origin)
{
    if (tripwire_tripped(&loop->timing.wire))
        blame_sample_now(loop, name, origin);
}

/* Calls the report hook. The suspect's chain is added to the message while tracing. */
void report(floop *loop, floop_report_kind kind, const struct suspect *suspect, int error,
            const char *format, ...) FLOOP_PRINTF(5, 6);

#endif
