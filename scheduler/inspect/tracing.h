/* Turns a loop's trace on and off, and tells it what the loop does. */
#ifndef SCHEDULER_INSPECT_TRACING_H
#define SCHEDULER_INSPECT_TRACING_H

#include "scheduler/inspect/chrome_trace.h"
#include "scheduler/state.h"

/* Starts the trace that FLOOP_TRACE asks for, if it asks for one. */
int tracing_start_from_environment(floop *loop);

/* Stops a trace that cannot be written, and reports it. */
void tracing_report_failure(floop *loop);

uint32_t tracing_note_origin(floop *loop);

/* Notes that the running code schedules something. Gives 0 with no trace. */
static inline uint32_t tracing_origin(floop *loop)
{
    return UNLIKELY(loop->trace) ? tracing_note_origin(loop) : 0;
}

/* Brackets work of the loop's own. */
static inline void tracing_begin(floop *loop, const char *name)
{
    if (loop->trace)
        chrome_trace_begin(loop->trace, loop_time(loop), name);
}

static inline void tracing_end(floop *loop)
{
    if (loop->trace)
        chrome_trace_end(loop->trace, loop_time(loop));
}

#endif
