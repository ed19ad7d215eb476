#include "scheduler/base/scaled_clock.h"

#include <float.h>
#include <string.h>

void scaled_clock_init(struct scaled_clock *clock, nanos now)
{
    for (int i = 0; i < REMEMBERED_STRETCHES; i++)
        clock->stretches[i] = (struct stretch){.real_start = now, .rate = 1};
}

void scaled_clock_set_rate(struct scaled_clock *clock, nanos now, double rate)
{
    const struct stretch next = {now, scaled_clock_read(clock, now), rate};
    struct stretch *stretches = clock->stretches;
    if (now > stretches[0].real_start)
        memmove(stretches + 1, stretches, (REMEMBERED_STRETCHES - 1) * sizeof *stretches);
    stretches[0] = next;
}

static nanos add_saturating(nanos start, double length)
{
    const double rounded = length + 0.5;
    return rounded < (double)END_OF_TIME ? nanos_min(start + (nanos)rounded, END_OF_TIME)
                                         : END_OF_TIME;
}

nanos scaled_clock_read(const struct scaled_clock *clock, nanos real)
{
    for (int i = 0; i < REMEMBERED_STRETCHES; i++) {
        const struct stretch *stretch = &clock->stretches[i];
        if (real >= stretch->real_start)
            return add_saturating(stretch->scaled_start,
                                  (double)(real - stretch->real_start) * stretch->rate);
    }
    return clock->stretches[REMEMBERED_STRETCHES - 1].scaled_start;
}

nanos scaled_clock_when(const struct scaled_clock *clock, nanos scaled)
{
    if (scaled > END_OF_TIME)
        return END_OF_TIME;
    const struct stretch *stretch = clock->stretches;
    nanos end = END_OF_TIME;
    for (; scaled <= stretch->scaled_start; stretch++) {
        end = stretch->real_start;
        if (stretch == &clock->stretches[REMEMBERED_STRETCHES - 1])
            return end;
    }
    nanos real = add_saturating(stretch->real_start,
                                (double)(scaled - stretch->scaled_start) / stretch->rate);
    /* Rounding may have made that early, by a nanosecond or by the last bit of a double. */
    while (real < end && scaled_clock_read(clock, real) < scaled)
        real += 1 + (real >> DBL_MANT_DIG);
    return nanos_min(real, end);
}
