/* Reporting what has outlived its loop. The program may release an object after floop_destroy, so
 * that is a leak only once the program ends. */
#ifndef SCHEDULER_CHECKS_LEAKS_H
#define SCHEDULER_CHECKS_LEAKS_H

/* Only the calling process reports, and not a child that it forks. */
void leaks_report_at_exit(void);

#endif
