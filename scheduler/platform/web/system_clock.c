/* A page has one clock, performance.now, which the times of its frames are on too. */
#include "scheduler/platform/system_clock.h"

#include <emscripten/html5.h>

nanos system_time(void)
{
    return (nanos)(emscripten_performance_now() * (double)MILLISECOND);
}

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

/* Nothing on a page's thread blocks, so all the time that a call takes is work. */
nanos thread_cpu_time(void)
{
    return system_time();
}
