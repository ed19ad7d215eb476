/* Tells cheaply whether the clock is worth reading, which costs more than a short task does.
 *
 * The wire may trip early, but it never lets its allowance pass unnoticed. */
#ifndef SCHEDULER_CORE_TRIPWIRE_H
#define SCHEDULER_CORE_TRIPWIRE_H

#include "scheduler/platform/system_clock.h"
#include "scheduler/state.h"

/* Slices are measured on the last reading, so it must stay fresh even with no deadline near. */
#define LONGEST_UNREAD (250 * MICROSECOND)
#define SHORT_STEP MICROSECOND

enum {
    MOST_UNREAD_STEPS = LONGEST_UNREAD / SHORT_STEP
};

static inline void tripwire_init(floop *loop)
{
    /* Two ticks are allowed for, since the kernel may be late with one. */
    loop->tripwire.tick_allowance = 2 * kernel_tick_length();
}

/* Has the allowance start again from now. */
static inline void tripwire_rewind(floop *loop)
{
    struct tripwire *wire = &loop->tripwire;
    if (wire->kind == TRIP_ON_KERNEL_TICK)
        wire->base = (uint64_t)coarse_system_time();
    else if (wire->kind == TRIP_ON_CYCLES)
        wire->base = cycle_count();
}

/* Sets the cheapest wire that trips within `allowance`. If that is 0 or less, it always trips. */
static inline void tripwire_set(floop *loop, nanos allowance, bool steps_are_short)
{
    struct tripwire *wire = &loop->tripwire;
    if (allowance <= 0) {
        wire->kind = TRIP_ALWAYS;
        return;
    }
    const bool tick_will_do = steps_are_short && allowance > wire->tick_allowance;
    wire->kind = tick_will_do ? TRIP_ON_KERNEL_TICK : TRIP_ON_CYCLES;
    wire->allowance = (uint64_t)nanos_min(allowance, LONGEST_UNREAD);
    wire->trusted_until = loop->steps.count + MOST_UNREAD_STEPS;
    tripwire_rewind(loop);
}

static ALWAYS_INLINE bool tripwire_tripped(const floop *loop)
{
    const struct tripwire *wire = &loop->tripwire;
    if (LIKELY(wire->kind == TRIP_ON_KERNEL_TICK))
        return (uint64_t)coarse_system_time() != wire->base;
    return wire->kind == TRIP_ALWAYS || cycle_count() - wire->base >= wire->allowance;
}

/* Has the loop read the clock and look at its deadlines after the current callback. Whatever brings
 * a deadline nearer must call this. */
static inline void loop_interrupt(floop *loop)
{
    loop->tripwire.trusted_until = 0;
}

#endif
