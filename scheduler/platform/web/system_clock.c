/* A page has one clock, performance.now, which the times of its frames are on too. */
#include "scheduler/platform/system_clock.h"

#include <emscripten/html5.h>

nanos system_time(void)
{
    return (nanos)(emscripten_performance_now() * (double)MILLISECOND);
}

/* Nothing on a page's thread blocks, so all the time that a call takes is work. */
nanos thread_cpu_time(void)
{
    return system_time();
}
