/* The loop's clock, which is the system's or a virtual one. It starts at 0. */
#ifndef SCHEDULER_CORE_CLOCK_H
#define SCHEDULER_CORE_CLOCK_H

#include "scheduler/platform/system_clock.h"
#include "scheduler/state.h"

void clock_init(floop *loop, bool is_virtual);

/* Reads the clock. */
static ALWAYS_INLINE nanos loop_time(const floop *loop)
{
    return loop->clock.is_virtual ? loop->clock.virtual_now : system_time() - loop->clock.origin;
}

/* True if virtual time must not jump now. */
static inline bool clock_is_held(const floop *loop)
{
    return loop->clock.holds > 0 || loop->clock.program_holds > 0;
}

/* Moves virtual time forward to `time`. */
static inline void clock_jump_to(floop *loop, nanos time)
{
    loop->clock.virtual_now = time;
}

#endif
