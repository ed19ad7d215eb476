/* The clocks that every POSIX system has. */
#include "scheduler/platform/system_clock.h"

#include <uv.h>

#include "scheduler/platform/posix/clocks.h"

/* On macOS, CLOCK_MONOTONIC counts only microseconds. */
nanos system_time(void)
{
    return (nanos)uv_hrtime();
}

nanos thread_cpu_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}
