/* Counting steps. Parts note the count, to tell later whether anything has run since. */
#ifndef SCHEDULER_CORE_STEPS_H
#define SCHEDULER_CORE_STEPS_H

#include "scheduler/state.h"

static ALWAYS_INLINE void steps_take(floop *loop)
{
    loop->steps.count++;
}

/* Notes that the step just taken runs no callback, so the statistics leave it out. */
static inline void steps_note_silent(floop *loop)
{
    loop->steps.silent++;
}

#endif
