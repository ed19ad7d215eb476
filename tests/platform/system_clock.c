/* The fake's clocks, which all follow one number. */
#include "scheduler/platform/system_clock.h"

#include "tests/platform/fake_system.h"

struct fake_system fake_system = {.time = SECOND, .tick = 4 * MILLISECOND};

void fake_set_kernel_tick(double ms)
{
    fake_system.tick = nanos_from_ms(ms);
}

struct fake_counts fake_counts(void)
{
    return fake_system.counts;
}

nanos system_time(void)
{
    fake_system.counts.clock_readings++;
    return fake_system.time;
}

nanos coarse_system_time(void)
{
    return fake_system.time - fake_system.time % fake_system.tick;
}

nanos kernel_tick_length(void)
{
    return fake_system.tick;
}

/* One cycle to the nanosecond is the slowest that the door allows, and so the hardest case. */
uint64_t cycle_count(void)
{
    return (uint64_t)fake_system.time;
}

nanos thread_cpu_time(void)
{
    return fake_system.cpu_time;
}
