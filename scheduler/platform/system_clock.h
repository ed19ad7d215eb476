/* The system's clocks. */
#ifndef SCHEDULER_PLATFORM_SYSTEM_CLOCK_H
#define SCHEDULER_PLATFORM_SYSTEM_CLOCK_H

#include "scheduler/base/nanos.h"

/* The monotonic clock. */
nanos system_time(void);

/* The same clock as it stood at the kernel's last tick. It is much cheaper to read. */
nanos coarse_system_time(void);

/* How long coarse_system_time stands still between ticks. */
nanos kernel_tick_length(void);

/* A count that is cheap to read, and grows by at least one each nanosecond. */
uint64_t cycle_count(void);

/* The processor time that the calling thread has used. */
nanos thread_cpu_time(void);

#endif
