#include "scheduler/inspect/reports.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "scheduler/core/guard.h"
#include "scheduler/inspect/chrome_trace.h"
#include "scheduler/platform/output.h"

enum {
    MESSAGE_SIZE = 1024,
    CHAIN_SIZE = 512
};

void report_flatten(char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = ' ';
    }
}

/* Completes `made` and calls the hook. `message` has room for MESSAGE_SIZE bytes. */
static void deliver(floop *loop, floop_report made, const struct suspect *suspect, char *message)
{
    char chain[CHAIN_SIZE] = "";
    if (loop->tracing.trace)
        chrome_trace_chain(loop->tracing.trace, suspect->origin, chain, sizeof chain);
    if (chain[0]) {
        const size_t used = strlen(message);
        (void)snprintf(message + used, MESSAGE_SIZE - used, " (scheduled by %s)", chain);
    }
    report_flatten(message);

    made.message = message;
    made.callback = suspect->name ? suspect->name : "";
    made.chain = chain;
    made.duration_ms = nanos_to_ms(suspect->spent);
    floop_report_fn *hook = loop->reports.hook ? loop->reports.hook : floop_print_report;
    guard_begin_hook(loop);
    hook(loop, &made, loop->reports.data);
    guard_end_hook(loop);
}

void report(floop *loop, floop_report_kind kind, const struct suspect *suspect, int error,
            const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    deliver(loop, (floop_report){.kind = kind, .error = error}, suspect, message);
}

void report_unhandled_rejection(floop *loop, const struct job *job, int error, const char *message,
                                const struct floop_result *reason)
{
    char line[MESSAGE_SIZE];
    (void)snprintf(line, sizeof line, "unhandled rejection from %s: %s", job->name, message);
    const floop_report made = {
        .kind = FLOOP_REPORT_UNHANDLED_REJECTION, .error = error, .reason = reason};
    deliver(loop, made, &(struct suspect){job->name, job->origin, 0}, line);
}

void floop_print_report(floop *loop, const floop_report *report, void *data)
{
    (void)data;
    if (report && (report->kind != FLOOP_REPORT_MISSED_FRAME || (loop && loop->tracing.trace)))
        output_report(report->message);
}

int floop_on_report(floop *loop, floop_report_fn *fn, void *data)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    loop->reports.hook = fn;
    loop->reports.data = data;
    return 0;
}
