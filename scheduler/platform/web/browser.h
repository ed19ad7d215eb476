/* The browser's event loop, or Node's: having it call us, and waiting for that. */
#ifndef SCHEDULER_PLATFORM_WEB_BROWSER_H
#define SCHEDULER_PLATFORM_WEB_BROWSER_H

#include <stdbool.h>

#include "scheduler/base/nanos.h"

/* A call that the browser makes for us, once, with nothing else of the program on the stack. */
struct errand {
    /* `time` is the frame's, if the errand is for one. Returning true ends browser_wait. */
    bool (*run)(struct errand *errand, nanos time);
    bool is_pending;
};

/* Each of these replaces what was asked for the errand before. The first makes a task of the
 * browser's, at `time` or a little early. With NEVER it only cancels. */
void errand_run_at(struct errand *errand, nanos time);
void errand_run_in_frame(struct errand *errand);

/* Gives the thread to the browser until an errand asks for it back, and returns inside that
 * errand's task or frame. why_thread_cannot_sleep has allowed it. */
void browser_wait(void);

#endif
