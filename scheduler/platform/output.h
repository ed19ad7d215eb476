/* The library's own messages. */
#ifndef SCHEDULER_PLATFORM_OUTPUT_H
#define SCHEDULER_PLATFORM_OUTPUT_H

/* Prints one line on standard error. If that cannot be written, the line is lost and the process
 * goes on. */
void output_report(const char *message);

#endif
