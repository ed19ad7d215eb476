/* Time inside the loop: integer nanoseconds since it was created. */
#ifndef SCHEDULER_BASE_NANOS_H
#define SCHEDULER_BASE_NANOS_H

#include <stdint.h>

typedef int64_t nanos;

#define MICROSECOND ((nanos)1000)
#define MILLISECOND ((nanos)1000000)
#define SECOND ((nanos)1000000000)

/* The deadline of something that has none. */
#define NEVER INT64_MAX

/* Delays saturate at 73 years and the clock at twice that, so their sum cannot overflow. */
#define LONGEST_TIME (((nanos)1 << 61) - 1)
#define END_OF_TIME (2 * LONGEST_TIME)

/* A negative time and NaN both give 0. */
static inline nanos nanos_from_ms(double ms)
{
    const double rounded = ms * (double)MILLISECOND + 0.5;
    if (!(ms > 0))
        return 0;
    return rounded < (double)LONGEST_TIME ? (nanos)rounded : LONGEST_TIME;
}

static inline double nanos_to_ms(nanos time)
{
    return (double)time / (double)MILLISECOND;
}

static inline nanos nanos_min(nanos a, nanos b)
{
    return a < b ? a : b;
}

static inline nanos nanos_max(nanos a, nanos b)
{
    return a > b ? a : b;
}

static inline nanos nanos_abs(nanos time)
{
    return time < 0 ? -time : time;
}

/* The nearest value that is no further than `most` from 0. */
static inline nanos nanos_within(nanos time, nanos most)
{
    return nanos_max(-most, nanos_min(time, most));
}

#endif
