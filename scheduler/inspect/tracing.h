/* Turns a loop's trace on and off, and tells it what the loop does. */
#ifndef SCHEDULER_INSPECT_TRACING_H
#define SCHEDULER_INSPECT_TRACING_H

#include "scheduler/core/clock.h"
#include "scheduler/inspect/chrome_trace.h"

/* Starts the trace that FLOOP_TRACE asks for, if it asks for one. */
int tracing_start_from_environment(floop *loop);

/* Stops a trace that cannot be written, and reports it. */
void tracing_report_failure(floop *loop);

/* These two show work of the loop's own, such as a sleep, as a slice of the trace. */
static inline void tracing_begin(floop *loop, const char *name)
{
    if (loop->tracing.trace)
        chrome_trace_begin(loop->tracing.trace, loop_time(loop), name);
}

static inline void tracing_end(floop *loop)
{
    if (loop->tracing.trace)
        chrome_trace_end(loop->tracing.trace, loop_time(loop));
}

#endif
