/* Finding out that an exception or a longjmp has left a callback, and putting the loop in order. */
#ifndef SCHEDULER_ESCAPES_H
#define SCHEDULER_ESCAPES_H

#include "scheduler/state.h"

/* Call this before refusing a call because the loop seems busy. `here` is the address of the
 * caller's frame. */
void escapes_notice(floop *loop, const void *here, enum scrutiny scrutiny);

#endif
