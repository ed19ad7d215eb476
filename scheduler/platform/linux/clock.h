/* The monotonic clock, and a tripwire that tells cheaply when it is worth reading. */
#ifndef SCHEDULER_PLATFORM_LINUX_CLOCK_H
#define SCHEDULER_PLATFORM_LINUX_CLOCK_H

#include <stdbool.h>
#include <time.h>

#include "scheduler/base/hints.h"
#include "scheduler/base/nanos.h"

static inline nanos read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static inline nanos monotonic_time(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static inline nanos thread_cpu_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* A count that grows by at least one each nanosecond. */
static inline uint64_t cycle_count(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return (uint64_t)monotonic_time();
#endif
}

/* Reading the clock costs more than a short task does. A tripwire may trip early, but does not let
 * its allowance pass unnoticed. */
enum tripwire_kind {
    TRIP_ALWAYS,
    TRIP_ON_CYCLES,
    TRIP_ON_KERNEL_TICK, /* the cheapest; it allows kernel_tick_allowance */
};

struct tripwire {
    enum tripwire_kind kind;
    uint64_t base;
    uint64_t allowance;
};

/* Two ticks, since the kernel may be late with one. */
static inline nanos kernel_tick_allowance(void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return 2 * (tick.tv_sec * SECOND + tick.tv_nsec);
}

static inline void tripwire_reset(struct tripwire *wire)
{
    if (wire->kind == TRIP_ON_KERNEL_TICK)
        wire->base = (uint64_t)read_clock(CLOCK_MONOTONIC_COARSE);
    else if (wire->kind == TRIP_ON_CYCLES)
        wire->base = cycle_count();
}

static ALWAYS_INLINE bool tripwire_tripped(const struct tripwire *wire)
{
    if (LIKELY(wire->kind == TRIP_ON_KERNEL_TICK))
        return (uint64_t)read_clock(CLOCK_MONOTONIC_COARSE) != wire->base;
    return wire->kind == TRIP_ALWAYS || cycle_count() - wire->base >= wire->allowance;
}

#endif
