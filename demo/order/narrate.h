/* How the examples tell what is happening. */
#ifndef ORDER_NARRATE_H
#define ORDER_NARRATE_H

#include <frameloop/frameloop.h>

void print_heading(void);

/* Prints a line: the time, the phase, the call stack, and these words. */
void say(floop *loop, const char *format, ...) FLOOP_PRINTF(2, 3);

/* Callbacks that only say that they ran. */
floop_fn on_timeout;
floop_fn on_immediate;
floop_fn on_tick;
floop_fn on_microtask;
floop_frame_fn on_frame;
floop_listener_fn on_event;
floop_then_fn on_result;
floop_report_fn on_report;

/* Keeps the loop's thread busy for `ms`, on either kind of clock. */
void work_for(floop *loop, double ms);

/* Says why the example cannot be shown, and stops it. */
void give_up(floop *loop, const char *why);
bool any_gave_up(void);

#endif
