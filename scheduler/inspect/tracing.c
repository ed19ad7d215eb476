#include "scheduler/inspect/tracing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scheduler/core/tripwire.h"
#include "scheduler/inspect/reports.h"
#include "scheduler/platform/process.h"

int floop_trace_start(floop *loop, const char *path)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    if (!path)
        return fail_null(__func__, "path");
    if (loop->tracing.trace)
        return floop_fail(FLOOP_EINVAL, "%s: a trace is already on", __func__);
    loop->tracing.trace = chrome_trace_open(path, loop->tracing.last_origin);
    loop_interrupt(loop);
    return loop->tracing.trace ? 0 : floop_last_error();
}

int floop_trace_stop(floop *loop)
{
    const int error = guard_thread(loop, __func__);
    if (error || !loop->tracing.trace)
        return error;
    struct chrome_trace *trace = loop->tracing.trace;
    loop->tracing.trace = NULL;
    loop->tracing.last_origin = chrome_trace_last_origin(trace);
    return chrome_trace_close(trace, loop_time(loop));
}

int tracing_start_from_environment(floop *loop)
{
    static atomic_uint loops_traced;
    const char *path = process_getenv("FLOOP_TRACE");
    if (!path || !path[0])
        return 0;
    const unsigned number = atomic_fetch_add(&loops_traced, 1) + 1;
    if (number == 1)
        return floop_trace_start(loop, path);
    const size_t size = strlen(path) + sizeof ".4294967295";
    char *numbered = malloc(size);
    if (!numbered)
        return fail_no_memory("FLOOP_TRACE");
    (void)snprintf(numbered, size, "%s.%u", path, number);
    const int error = floop_trace_start(loop, numbered);
    free(numbered);
    return error;
}

void tracing_report_failure(floop *loop)
{
    const int error = floop_trace_stop(loop);
    if (error)
        report(loop, FLOOP_REPORT_TRACE_ERROR, &(struct suspect){0}, error, "%s",
               floop_last_error_message());
}

static NEVER_INLINE uint32_t note_origin(floop *loop)
{
    const struct stack_entry *top = loop->stack.top;
    return chrome_trace_schedule(loop->tracing.trace, loop_time(loop), top ? top->name : "main",
                                 top ? top->origin : 0);
}

INLINE_ACROSS_FILES uint32_t tracing_origin(floop *loop)
{
    return UNLIKELY(loop->tracing.trace) ? note_origin(loop) : 0;
}
