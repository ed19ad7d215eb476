/* Telling the program of a long task, a missed frame and the like. */
#ifndef SCHEDULER_INSPECT_REPORTS_H
#define SCHEDULER_INSPECT_REPORTS_H

#include "scheduler/state.h"

/* Calls the report hook. While a trace is on, the message also says what scheduled the suspect. */
void report(floop *loop, floop_report_kind kind, const struct suspect *suspect, int error,
            const char *format, ...) FLOOP_PRINTF(5, 6);

/* Names and messages are the program's text, and must not forge a line or steer a terminal. */
void report_flatten(char *text);

#endif
