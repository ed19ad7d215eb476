/* Whether the checked mode is on, and how it speaks. It never uses the report hook: a program's own
 * may drop what it does not know, and a mistake may have no loop or be on another thread. */
#ifndef SCHEDULER_CHECKS_MODE_H
#define SCHEDULER_CHECKS_MODE_H

#include "scheduler/base/checks.h"

/* Prints a line to standard error, unless it has been printed before. */
void checks_say(const char *format, ...) FLOOP_PRINTF(1, 2);

/* Call this after saying what is certainly a mistake. */
void checks_abort_if_asked(void);

#endif
