#include <stdio.h>
#include <string.h>

#include "support.h"

static struct {
    int count;
    struct captured_report last;
} by_kind[FLOOP_REPORT_TRACE_ERROR + 1];

static void capture(floop *loop, const floop_report *report, void *data)
{
    assert_in_range(report->kind, 0, COUNT_OF(by_kind) - 1);
    by_kind[report->kind].count++;

    struct captured_report *last = &by_kind[report->kind].last;
    snprintf(last->message, sizeof last->message, "%s", report->message);
    snprintf(last->callback, sizeof last->callback, "%s", report->callback);
    snprintf(last->chain, sizeof last->chain, "%s", report->chain);
    last->duration_ms = report->duration_ms;
    last->error = report->error;
}

void capture_reports(floop *loop)
{
    memset(by_kind, 0, sizeof by_kind);
    assert_ok(floop_on_report(loop, capture, NULL));
}

int report_count(floop_report_kind kind)
{
    return by_kind[kind].count;
}

const struct captured_report *last_report(floop_report_kind kind)
{
    return &by_kind[kind].last;
}
