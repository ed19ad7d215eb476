/* Where no clock is cheaper than the precise one, the coarse time and the cycles come from it. */
#include "scheduler/platform/system_clock.h"

nanos coarse_system_time(void)
{
    return system_time() / MILLISECOND * MILLISECOND;
}

nanos kernel_tick_length(void)
{
    return MILLISECOND;
}

uint64_t cycle_count(void)
{
    return (uint64_t)system_time();
}
