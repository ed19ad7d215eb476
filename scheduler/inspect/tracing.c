#include "scheduler/inspect/tracing.h"

#include <stdio.h>

#include "scheduler/core/guard.h"
#include "scheduler/inspect/blame.h"

int floop_trace_start(floop *loop, const char *path)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    if (!path)
        return fail_null(__func__, "path");
    if (loop->trace)
        return floop_fail(FLOOP_EINVAL, "%s: a trace is already on", __func__);
    loop->trace = chrome_trace_open(path, loop->last_origin);
    loop_interrupt(loop);
    return loop->trace ? 0 : floop_last_error();
}

int floop_trace_stop(floop *loop)
{
    const int error = guard_thread(loop, __func__);
    if (error || !loop->trace)
        return error;
    struct chrome_trace *trace = loop->trace;
    loop->trace = NULL;
    loop->last_origin = chrome_trace_last_origin(trace);
    return chrome_trace_close(trace, loop_time(loop));
}

int tracing_start_from_environment(floop *loop)
{
    static atomic_uint loops_traced;
    const char *path = secure_getenv("FLOOP_TRACE");
    if (!path || !path[0])
        return 0;
    const unsigned number = atomic_fetch_add(&loops_traced, 1) + 1;
    if (number == 1)
        return floop_trace_start(loop, path);
    char *numbered = NULL;
    if (asprintf(&numbered, "%s.%u", path, number) < 0)
        return fail_no_memory("FLOOP_TRACE");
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

uint32_t tracing_note_origin(floop *loop)
{
    const struct stack_entry *top = loop->stack.top;
    return chrome_trace_schedule(loop->trace, loop_time(loop), top ? top->name : "main",
                                 top ? top->origin : 0);
}
